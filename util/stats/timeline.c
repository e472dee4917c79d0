#include "util/stats/timeline.h"

#include "util/base/alloc.h"
#include "util/base/array.h"

#include <math.h>

/* Nanoseconds of a grid. Both ends are included. */
struct stretch {
	int64_t first, last;
};

static size_t bucket_at(const struct timeline *timeline, int64_t time)
{
	return (size_t)((time >> timeline->log_width) - (timeline->first >> timeline->log_width));
}

size_t timeline_nr_buckets(const struct timeline *timeline)
{
	return timeline ? bucket_at(timeline, timeline->last) + 1 : 0;
}

static struct stretch stretch_of(const struct timeline *timeline, size_t bucket)
{
	int64_t width = (int64_t)1 << timeline->log_width;
	int64_t first = ((timeline->first >> timeline->log_width) + (int64_t)bucket) * width;

	return (struct stretch){ MAX(first, timeline->first),
				 MIN(first + (width - 1), timeline->last) };
}

static number length_of(struct stretch stretch)
{
	return (number)(stretch.last - stretch.first) + 1;
}

/* Makes room for a stretch, in buckets that are at least so wide. */
static void cover(struct timeline *timeline, struct stretch stretch, int log_width)
{
	int64_t first = MIN(timeline->first, stretch.first);
	int64_t last = MAX(timeline->last, stretch.last);

	log_width = MAX(log_width, timeline->log_width);
	while ((last >> log_width) - (first >> log_width) >= TIMELINE_BUCKETS)
		log_width++;
	if (log_width > timeline->log_width || first >> log_width < timeline->first >> log_width) {
		struct timeline wider = { timeline->origin, first, last, log_width };

		for (size_t i = 0; i < timeline_nr_buckets(timeline); i++)
			wider.amounts[bucket_at(&wider, stretch_of(timeline, i).first)] +=
				timeline->amounts[i];
		*timeline = wider;
	}
	timeline->first = first;
	timeline->last = last;
}

static void spread(struct timeline *timeline, struct stretch stretch, double amount)
{
	number rate = amount / length_of(stretch);
	size_t last = bucket_at(timeline, stretch.last);

	for (size_t i = bucket_at(timeline, stretch.first); i <= last; i++) {
		struct stretch bucket = stretch_of(timeline, i);
		struct stretch shared = { MAX(bucket.first, stretch.first),
					  MIN(bucket.last, stretch.last) };

		timeline->amounts[i] += (double)(rate * length_of(shared));
	}
}

bool timeline_add(struct timeline **timeline, number start, number duration, double amount)
{
	number first = start - (*timeline ? (*timeline)->origin : 0);
	number last = first + MAX(duration - 1, 0);

	if (!(first > 1 - TIMELINE_LIMIT && last < TIMELINE_LIMIT - 1))
		return false;
	struct stretch stretch = { llrintl(first), llrintl(last) };

	if (!*timeline) {
		*timeline = must_calloc(1, sizeof(**timeline));
		(*timeline)->first = (*timeline)->last = stretch.first;
	}
	cover(*timeline, stretch, 0);
	spread(*timeline, stretch, amount);
	return true;
}

void timeline_merge(struct timeline **into, const struct timeline *from)
{
	if (!from)
		return;
	if (!*into) {
		*into = array_clone(from, sizeof(*from));
		return;
	}
	if ((*into)->origin == from->origin)
		cover(*into, (struct stretch){ from->first, from->last }, from->log_width);
	for (size_t i = 0; i < timeline_nr_buckets(from); i++) {
		struct stretch bucket = stretch_of(from, i);

		timeline_add(into, from->origin + bucket.first, length_of(bucket),
			     from->amounts[i]);
	}
}

number timeline_end(const struct timeline *timeline)
{
	return timeline ? timeline->origin + timeline->last + 1 : 0;
}

void timeline_sample(const struct timeline *timeline, number step, double *out, size_t nr)
{
	memset(out, 0, nr * sizeof(*out));
	for (size_t i = 0; i < timeline_nr_buckets(timeline); i++) {
		struct stretch bucket = stretch_of(timeline, i);
		number start = timeline->origin + bucket.first, end = start + length_of(bucket);
		number rate = timeline->amounts[i] / length_of(bucket);

		for (size_t at = (size_t)fminl(fmaxl(start / step, 0), nr - 1); start < end; at++) {
			number until = at + 1 < nr ? fminl(end, step * (at + 1)) : end;

			out[at] += (double)(rate * (until - start));
			start = until;
		}
	}
}
