#include "util/hist/intervals.h"

#include "util/base/compiler.h"

#define LEAST_BACKLOG 4096

static int by_start(const void *left, const void *right, void *context)
{
	const struct time_interval *a = left, *b = right;

	(void)context;
	return COMPARE(a->start, b->start);
}

void intervals_settle(struct intervals *set)
{
	size_t kept = 0;

	if (set->nr_settled == set->list.nr)
		return;
	array_sort(&set->list, by_start, NULL);
	array_for_each(next, &set->list) {
		if (kept && next->start <= set->list.at[kept - 1].end)
			set->list.at[kept - 1].end = MAX(set->list.at[kept - 1].end, next->end);
		else
			set->list.at[kept++] = *next;
	}
	set->list.nr = set->nr_settled = kept;
}

void intervals_add(struct intervals *set, struct time_interval interval)
{
	if (set->list.nr >= 2 * set->nr_settled + LEAST_BACKLOG)
		intervals_settle(set);
	array_push(&set->list, interval);
}

void intervals_merge(struct intervals *into, const struct intervals *from)
{
	array_for_each(interval, &from->list)
		intervals_add(into, *interval);
}

number intervals_length(const struct intervals *set)
{
	number length = 0;

	array_for_each(interval, &set->list)
		length += (number)interval->end - interval->start;
	return length;
}

number intervals_extent(const struct intervals *set)
{
	return set->list.nr ? (number)array_last(&set->list).end - set->list.at[0].start : 0;
}

number intervals_overlap(const struct intervals *a, const struct intervals *b)
{
	number length = 0;

	for (size_t i = 0, j = 0; i < a->list.nr && j < b->list.nr;) {
		struct time_interval x = a->list.at[i], y = b->list.at[j];
		int64_t start = MAX(x.start, y.start), end = MIN(x.end, y.end);

		if (start < end)
			length += (number)end - start;
		i += x.end == end;
		j += y.end == end;
	}
	return length;
}

void intervals_release(struct intervals *set)
{
	array_release(&set->list);
	set->nr_settled = 0;
}
