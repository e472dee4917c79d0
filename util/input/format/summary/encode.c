/* Documentation/reference/summaries.md describes these bytes. Any change to them needs a new
 * version. */
#include "util/input/format/summary/body.h"
#include "util/input/format/summary/timelines.h"
#include "util/input/format/summary/wire.h"

_Static_assert(METRIC_OVERLAPPING == 1 && METRIC_LEVEL == 2 && HIGHER_IS_BETTER == 1 &&
		       NO_DIRECTION == 2 && RECORD_SAMPLE == 1 && RECORD_CALL == 2 &&
		       RECORD_RUN == 3 && RECORD_WAIT == 4 && METRIC_SECONDARY == 1 &&
		       METRIC_AUXILIARY == 2,
	       "summaries store these values");

static void put_sketch(struct strbuf *out, const struct sketch *sketch)
{
	size_t nr_used = 0;

	array_for_each(bin, &sketch->bins)
		nr_used += bin->count > 0;
	wire_put_word(out, nr_used);
	array_for_each(bin, &sketch->bins) {
		if (!bin->count)
			continue;
		wire_put_word(out, (uint64_t)(int64_t)bin->index);
		wire_put_word(out, bin->count);
	}
}

static void put_accum(struct strbuf *out, const struct accum *accum)
{
	struct accum spare = { 0 };
	const struct accum_detail *detail = accum_inspect(accum, &spare);

	wire_put_word(out, accum->count);
	wire_put_number(out, accum_sum(accum));
	wire_put_word(out, detail->nr_bounded);
	wire_put_real(out, detail->min);
	wire_put_real(out, detail->max);
	wire_put_word(out, detail->whole.count);
	wire_put_wide(out, (unsigned __int128)detail->whole.sum);
	wire_put_wide(out, detail->whole.squares);
	wire_put_word(out, detail->real.count);
	wire_put_real(out, detail->real.mean);
	wire_put_real(out, detail->real.m2);
	put_sketch(out, &detail->sketch);
	accum_release(&spare);
}

static void put_series(struct strbuf *out, const struct series *series)
{
	wire_put_string(out, series->metric.name);
	wire_put_string(out, series->metric.meaning);
	wire_put_string(out, series->metric.unit);
	wire_put_word(out, series->metric.kind);
	wire_put_word(out, series->metric.direction);
	wire_put_word(out, series->metric.records);
	wire_put_word(out, series->metric.prominence);
	wire_put_word(out, series->by_key.nr);
	array_for_each(accum, &series->by_key)
		put_accum(out, accum);
	wire_put_word(out, series->by_stack.nr);
	for (uint32_t node = 0; node < series->by_stack.nr; node++) {
		const struct cost *cost = series_cost(series, node);

		wire_put_word(out, cost ? cost->count : 0);
		wire_put_number(out, cost ? cost->weight : 0);
	}
}

static void put_keys(struct strbuf *out, const struct hist *hist)
{
	wire_put_word(out, dict_size(&hist->keys));
	for (uint32_t id = 0; id < dict_size(&hist->keys); id++) {
		wire_put_text(out, dict_key(&hist->keys, id));
		wire_put_word(out, id < hist->origins.nr ? (uint8_t)hist->origins.at[id] : 0);
	}
}

static void put_stacks(struct strbuf *out, const struct stacks *stacks)
{
	wire_put_word(out, stacks_size(stacks));
	for (uint32_t id = 0; id < stacks_size(stacks); id++) {
		struct stack_node node = stacks_node(stacks, id);

		wire_put_word(out, node.parent == NO_ID ? 0 : id - node.parent);
		wire_put_word(out, node.key);
	}
}

static void put_objects(struct strbuf *out, const struct hist *hist)
{
	wire_put_word(out, hist->objects.nr);
	array_for_each(object, &hist->objects) {
		wire_put_string(out, object->path);
		wire_put_string(out, object->build_id);
		wire_put_word(out, object->is_main);
	}
}

static void put_facts(struct strbuf *out, const struct facts *facts)
{
	size_t count = 0;

	for (int id = 0; id < NR_FACTS; id++)
		count += dict_size(facts_values(facts, id));
	wire_put_word(out, count);
	for (int id = 0; id < NR_FACTS; id++) {
		array_for_each(value, &facts_values(facts, id)->keys) {
			wire_put_string(out, fact_types[id].name);
			wire_put_text(out, *value);
		}
	}
}

static void put_remarks(struct strbuf *out, const struct profile *profile)
{
	wire_put_word(out, profile->warnings.nr);
	array_for_each(warning, &profile->warnings) {
		wire_put_string(out, *warning);
		wire_put_word(out, strlist_has(&profile->stack_warnings, span_of(*warning)));
	}
	wire_put_word(out, profile->damage.nr_files);
	wire_put_word(out, profile->damage.nr_lines);
	wire_put_string(out, profile->damage.first);
}

static void put_gpu_times(struct strbuf *out, const struct gpu_times *times)
{
	wire_put_word(out, times->nr_gpus);
	for (int i = 0; times->nr_gpus && i < NR_GPU_FIGURES; i++)
		wire_put_number(out, times->sums[i]);
}

/* The stretches themselves, since the lengths of unions do not add up when summaries merge. */
static void put_intervals(struct strbuf *out, struct intervals set)
{
	array_duplicate(&set.list);
	intervals_settle(&set);
	wire_put_word(out, set.list.nr);
	array_for_each(interval, &set.list) {
		wire_put_word(out, (uint64_t)interval->start);
		wire_put_word(out, (uint64_t)interval->end);
	}
	intervals_release(&set);
}

static void put_activity(struct strbuf *out, const struct activity *activity)
{
	put_gpu_times(out, &activity->gpu);
	put_intervals(out, activity->io);
	put_intervals(out, activity->compute);
	wire_put_number(out, activity->io_bytes);
}

static bool has_appendix(const struct hist *hist)
{
	return hist->activity.gpu.nr_gpus || activity_has_job_io(&hist->activity) ||
	       has_timelines(hist);
}

static const struct hist *only_hist(const struct profile *profile)
{
	static const struct hist empty;

	return profile->parts.nr ? &profile->parts.at[0]->hist : &empty;
}

uint64_t body_version(const struct profile *profile)
{
	const struct hist *hist = only_hist(profile);

	array_for_each(series, &hist->series)
		if (series->metric.records == RECORD_WAIT ||
		    (series->metric.records == RECORD_CALL &&
		     !strcmp(series->metric.name, METRIC_GPU)))
			return 2;
	for (enum fact_id id = FACT_GPU_MODEL; id < NR_FACTS; id++)
		if (facts_known(&hist->facts, id))
			return 2;
	return has_appendix(hist) ? 2 : 1;
}

void body_encode(struct strbuf *out, const struct profile *profile)
{
	const struct hist *hist = only_hist(profile);

	put_keys(out, hist);
	put_stacks(out, &hist->stacks);
	wire_put_word(out, hist->series.nr);
	array_for_each(series, &hist->series)
		put_series(out, series);
	put_objects(out, hist);
	put_facts(out, &hist->facts);
	wire_put_word(out, hist->time.known);
	wire_put_number(out, hist->time.start);
	wire_put_number(out, hist->time.end);
	put_remarks(out, profile);
	if (has_appendix(hist))
		put_activity(out, &hist->activity);
	put_timelines(out, hist);
}
