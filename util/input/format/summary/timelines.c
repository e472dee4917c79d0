#include "util/input/format/summary/timelines.h"

#include <math.h>

#define WIDEST_BUCKET 56 /* as a power of two; 256 of them span all 64 bits */

bool has_timelines(const struct hist *hist)
{
	array_for_each(series, &hist->series)
		array_for_each(entry, &series->by_key)
			if (accum_timeline(entry))
				return true;
	return false;
}

void drop_timelines(struct hist *hist)
{
	array_for_each(series, &hist->series) {
		array_for_each(entry, &series->by_key) {
			if (!accum_timeline(entry))
				continue;
			free(accum_detail(entry)->timeline);
			accum_detail(entry)->timeline = NULL;
			accum_shrink(entry);
		}
	}
}

static void put_timeline(struct strbuf *out, const struct timeline *timeline)
{
	wire_put_word(out, timeline != NULL);
	if (!timeline)
		return;
	wire_put_number(out, timeline->origin);
	wire_put_word(out, (uint64_t)timeline->first);
	wire_put_word(out, (uint64_t)timeline->last);
	wire_put_word(out, (uint64_t)timeline->log_width);
	for (size_t i = 0; i < timeline_nr_buckets(timeline); i++)
		wire_put_real(out, timeline->amounts[i]);
}

void put_timelines(struct strbuf *out, const struct hist *hist)
{
	if (!has_timelines(hist))
		return;
	array_for_each(series, &hist->series)
		array_for_each(entry, &series->by_key)
			put_timeline(out, accum_timeline(entry));
}

static struct timeline *take_timeline(struct cursor *in)
{
	if (!wire_at_most(in, 1))
		return NULL;
	struct timeline timeline = { .origin = wire_number(in) };

	timeline.first = (int64_t)wire_word(in);
	timeline.last = (int64_t)wire_word(in);
	timeline.log_width = (int)wire_at_most(in, WIDEST_BUCKET);
	if (!wire_expect(in, fabsl(timeline.origin) < TIMELINE_LIMIT &&
				     -TIMELINE_LIMIT < timeline.first &&
				     timeline.first <= timeline.last &&
				     timeline.last < TIMELINE_LIMIT &&
				     timeline_nr_buckets(&timeline) <= TIMELINE_BUCKETS))
		return NULL;
	for (size_t i = 0; i < timeline_nr_buckets(&timeline); i++) {
		timeline.amounts[i] = wire_real(in);
		wire_expect(in, isfinite(timeline.amounts[i]));
	}
	return array_clone(&timeline, sizeof(timeline));
}

void take_timelines(struct cursor *in, struct hist *hist)
{
	if (!in->rest.len)
		return;
	array_for_each(series, &hist->series) {
		array_for_each(entry, &series->by_key) {
			struct timeline *timeline = take_timeline(in);

			if (timeline)
				accum_detail(entry)->timeline = timeline;
		}
	}
}
