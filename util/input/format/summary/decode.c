/* The reverse of encode.c. A checksum proves no good intent, so every index is checked. */
#include "util/base/alloc.h"
#include "util/input/format/summary/body.h"
#include "util/input/format/summary/timelines.h"
#include "util/input/format/summary/wire.h"

#include <limits.h>
#include <math.h>

/* Beyond the bin of the largest double. */
#define LAST_BIN 80000

/* Far above any run, and far enough below 2^64 that merging does not wrap. */
#define MOST_VALUES (1ULL << 56)

static void take_sketch(struct cursor *in, struct sketch *sketch)
{
	int64_t previous = -LAST_BIN;

	for (size_t left = wire_count(in); left; left--) {
		int64_t index = (int64_t)wire_word(in);
		struct sketch_bin bin = { (int32_t)index,
					  wire_at_most(in, MOST_VALUES - sketch->count) };

		if (!wire_expect(in, previous < index && index < LAST_BIN))
			return;
		array_push(&sketch->bins, bin);
		sketch->count += bin.count;
		previous = index;
	}
}

static bool is_possible(const struct accum_detail *detail, uint64_t count)
{
	number sum = (number)detail->whole.sum;

	return isfinite(detail->rest + detail->min + detail->max + detail->real.mean +
			detail->real.m2) &&
	       detail->min <= detail->max && detail->real.m2 >= 0 &&
	       detail->whole.count + detail->real.count <= count && detail->sketch.count <= count &&
	       (number)detail->whole.squares * detail->whole.count >= sum * sum * (1 - 1e-15L);
}

static void take_accum(struct cursor *in, struct accum *accum)
{
	struct accum_detail *detail = accum_detail(accum);

	accum->count = wire_at_most(in, MOST_VALUES);
	detail->rest = wire_number(in);
	detail->nr_bounded = wire_at_most(in, accum->count);
	detail->min = wire_real(in);
	detail->max = wire_real(in);
	detail->whole.count = wire_at_most(in, accum->count);
	detail->whole.sum = (__int128)wire_wide(in);
	detail->rest -= (number)detail->whole.sum;
	detail->whole.squares = wire_wide(in);
	detail->real.count = wire_at_most(in, accum->count);
	detail->real.mean = wire_real(in);
	detail->real.m2 = wire_real(in);
	take_sketch(in, &detail->sketch);
	if (wire_expect(in, is_possible(detail, accum->count)))
		accum_shrink(accum);
}

static struct metric take_metric(struct cursor *in)
{
	struct metric metric = { .name = wire_text(in).at };
	struct span meaning = wire_text(in);

	metric.meaning = meaning.len ? meaning.at : NULL;
	metric.unit = wire_text(in).at;
	metric.kind = (enum metric_kind)wire_at_most(in, METRIC_LEVEL);
	metric.direction = (enum direction)wire_at_most(in, NO_DIRECTION);
	metric.records = (enum record_kind)wire_at_most(in, RECORD_WAIT);
	metric.prominence = (enum prominence)wire_at_most(in, METRIC_AUXILIARY);
	return metric;
}

static void take_series(struct cursor *in, struct hist *hist)
{
	struct metric metric = take_metric(in);
	size_t index = hist->series.nr;

	wire_expect(in, hist_add_metric(hist, &metric) == index);
	uint64_t nr_entries = wire_at_most(in, dict_size(&hist->keys));

	for (uint32_t key = 0; key < nr_entries && !in->overrun; key++)
		take_accum(in, hist_entry(hist, index, key));
	uint64_t nr_costs = wire_at_most(in, stacks_size(&hist->stacks));

	for (uint32_t node = 0; node < nr_costs && !in->overrun; node++) {
		struct cost cost = { .count = wire_at_most(in, MOST_VALUES) };

		cost.weight = wire_number(in);
		if (wire_expect(in, isfinite(cost.weight)) && (cost.count || cost.weight != 0))
			*hist_stack_cost(hist, index, node) = cost;
	}
}

static bool has_fields(struct span key, size_t nr_fields)
{
	size_t nr_ends = 0;

	for (size_t i = 0; i < key.len; i++)
		nr_ends += !key.at[i];
	return key.len && nr_ends == nr_fields && !key.at[key.len - 1];
}

static void take_keys(struct cursor *in, struct hist *hist, size_t nr_fields)
{
	size_t count = wire_count(in);

	for (uint32_t id = 0; id < count && !in->overrun; id++) {
		struct span key = wire_text(in);

		wire_expect(in, has_fields(key, nr_fields) && dict_intern(&hist->keys, key) == id);
		hist_mark_origin(hist, id, (char)wire_at_most(in, SCHAR_MAX));
	}
}

static void take_stacks(struct cursor *in, struct hist *hist)
{
	size_t count = wire_count(in);

	for (uint32_t id = 0; id < count && !in->overrun; id++) {
		uint32_t back = (uint32_t)wire_at_most(in, id), parent = back ? id - back : NO_ID;
		uint64_t key = wire_word(in);

		wire_expect(in, key < dict_size(&hist->keys) &&
					stacks_push(&hist->stacks, parent, (uint32_t)key) == id);
	}
}

static void take_object(struct cursor *in, struct hist *hist)
{
	struct object object = { .path = wire_text(in).at };

	object.build_id = wire_text(in).at;
	object.is_main = wire_at_most(in, 1);
	hist_add_object(hist, &object);
}

static void take_fact(struct cursor *in, struct hist *hist)
{
	struct span name = wire_text(in), value = wire_text(in);
	int id = 0;

	while (id < NR_FACTS && !span_is(name, fact_types[id].name))
		id++;
	if (id < NR_FACTS) /* a later release may know more */
		facts_add(&hist->facts, (enum fact_id)id, value);
}

static void take_list(struct cursor *in, struct hist *hist,
		      void (*take_item)(struct cursor *, struct hist *))
{
	for (size_t left = wire_count(in); left && !in->overrun; left--)
		take_item(in, hist);
}

static void take_remarks(struct cursor *in, struct profile *profile)
{
	for (size_t left = wire_count(in); left && !in->overrun; left--) {
		const char *text = wire_text(in).at;

		if (wire_at_most(in, 1))
			profile_warn_of_stacks(profile, text);
		else
			profile_warn(profile, text);
	}
	profile->damage.nr_files = wire_word(in);
	profile->damage.nr_lines = wire_word(in);
	struct span first = wire_text(in);

	profile->damage.first = first.len ? must_strdup(first.at) : NULL;
}

static void take_gpu_times(struct cursor *in, struct gpu_times *times)
{
	times->nr_gpus = wire_at_most(in, UINT32_MAX);
	for (int i = 0; times->nr_gpus && i < NR_GPU_FIGURES; i++) {
		times->sums[i] = wire_number(in);
		wire_expect(in, times->sums[i] >= 0);
	}
}

static void take_intervals(struct cursor *in, struct intervals *set)
{
	for (size_t left = wire_count(in); left; left--) {
		int64_t start = (int64_t)wire_word(in), end = (int64_t)wire_word(in);

		if (!wire_expect(in, start <= end))
			return;
		intervals_add(set, (struct time_interval){ start, end });
	}
}

static void take_activity(struct cursor *in, struct activity *activity)
{
	if (!in->rest.len)
		return;
	take_gpu_times(in, &activity->gpu);
	take_intervals(in, &activity->io);
	take_intervals(in, &activity->compute);
	activity->io_bytes = wire_number(in);
	wire_expect(in, activity->io_bytes >= 0);
}

bool body_decode(struct profile *profile, struct span bytes, size_t nr_fields)
{
	struct hist *hist = profile_hist(profile, NULL, 0);
	struct cursor in = { bytes };

	take_keys(&in, hist, nr_fields);
	take_stacks(&in, hist);
	take_list(&in, hist, take_series);
	take_list(&in, hist, take_object);
	take_list(&in, hist, take_fact);
	hist->time.known = wire_at_most(&in, 1);
	hist->time.start = wire_number(&in);
	hist->time.end = wire_number(&in);
	take_remarks(&in, profile);
	take_activity(&in, &hist->activity);
	take_timelines(&in, hist);
	return wire_expect(&in, !in.rest.len);
}
