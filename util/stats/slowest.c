#include "util/stats/slowest.h"

#include "util/base/alloc.h"

#include <math.h>

static int compare_unknown_last(number a, number b)
{
	return isnan(a) || isnan(b) ? COMPARE(!!isnan(a), !!isnan(b)) : COMPARE(a, b);
}

int single_call_compare(const struct single_call *a, const struct single_call *b)
{
	int order = COMPARE(b->duration, a->duration);

	order = order ? order : compare_unknown_last(a->start, b->start);
	order = order ? order : strverscmp(a->rank, b->rank);
	order = order ? order : strcmp(a->file, b->file);
	return order ? order : compare_unknown_last(a->bytes, b->bytes);
}

static int by_slowness(const void *left, const void *right, void *context)
{
	(void)context;
	return single_call_compare(left, right);
}

static void keep_first(struct call_list *list, size_t nr)
{
	for (; list->calls.nr > nr; list->calls.nr--) {
		free((void *)array_last(&list->calls).rank);
		free((void *)array_last(&list->calls).file);
	}
}

void slowest_add(struct slowest **slowest, size_t nr_wanted, const struct single_call *call,
		 bool encloses)
{
	if (!*slowest) {
		*slowest = must_calloc(1, sizeof(**slowest));
		(*slowest)->nr_wanted = nr_wanted;
	}
	struct call_list *list = encloses ? &(*slowest)->enclosing : &(*slowest)->innermost;

	if (call->duration < list->too_short)
		return;
	array_push(&list->calls, (struct single_call){ call->start, call->duration, call->bytes,
						       must_strdup(call->rank),
						       must_strdup(call->file), call->source });
	if (list->calls.nr / 2 < nr_wanted)
		return;
	array_sort(&list->calls, by_slowness, NULL);
	keep_first(list, nr_wanted);
	list->too_short = array_last(&list->calls).duration;
}

void slowest_merge(struct slowest **into, const struct slowest *from)
{
	if (!from)
		return;
	array_for_each(call, &from->innermost.calls)
		slowest_add(into, from->nr_wanted, call, false);
	array_for_each(call, &from->enclosing.calls)
		slowest_add(into, from->nr_wanted, call, true);
}

void slowest_shift(struct slowest *slowest, number time)
{
	if (!slowest)
		return;
	array_for_each(call, &slowest->innermost.calls)
		call->start += time;
	array_for_each(call, &slowest->enclosing.calls)
		call->start += time;
}

void slowest_free(struct slowest *slowest)
{
	if (!slowest)
		return;
	keep_first(&slowest->innermost, 0);
	keep_first(&slowest->enclosing, 0);
	array_release(&slowest->innermost.calls);
	array_release(&slowest->enclosing.calls);
	free(slowest);
}
