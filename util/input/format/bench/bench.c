#include "util/input/format/bench/bench.h"

#define MOST_REPETITIONS 20000
#define MOST_METRICS 256
#define MOST_LISTED 8

number bench_nanoseconds(struct span unit)
{
	static const char *const names[][2] = {
		{ "ns", "nsec" }, { "us", "usec" }, { "ms", "msec" }, { "s", "sec" }
	};
	number scale = 1;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (span_is(unit, names[i][0]) || span_is(unit, names[i][1]))
			return scale;
		scale *= 1000;
	}
	return 0;
}

struct span bench_keep(struct bench *bench, struct span text)
{
	return span_of(text.len ? dict_string(&bench->texts, text) : "");
}

struct span bench_text(struct bench *bench, struct json_value value)
{
	struct strbuf scratch = { 0 };
	struct span text = bench_keep(bench, json_text(value, &scratch));

	strbuf_release(&scratch);
	return text;
}

void bench_set_args(struct bench *bench, struct span (*find)(void *context, struct span name),
		    void *context)
{
	const struct key_layout *layout = &bench->sink->request->key;

	for (const struct field *field = layout->fields; field < layout->fields + layout->nr;
	     field++)
		if (field->id >= FIELD_ARGS)
			bench->sink->fields[field->id] =
				find(context, span_of(field->name + strlen(ARGS_PREFIX)));
}

struct span bench_name_part(struct span name, struct span key, char mark)
{
	struct span part, before;

	while (span_next(&name, '/', &part))
		if (span_next(&part, mark, &before) && part.at && span_equal(before, key))
			return part;
	return (struct span){ 0 };
}

static bool is_keyed_part(const struct key_layout *layout, struct span part, char mark)
{
	struct span key;

	if (!span_next(&part, mark, &key) || !part.at)
		return false;
	for (const struct field *field = layout->fields; field < layout->fields + layout->nr;
	     field++)
		if (field->id >= FIELD_ARGS && span_is(key, field->name + strlen(ARGS_PREFIX)))
			return true;
	return false;
}

void bench_set_name(struct bench *bench, struct span name, struct span suffix, char mark)
{
	struct strbuf kept = { 0 };
	struct span part;

	for (bool first = true; span_next(&name, '/', &part); first = false)
		if (first || !is_keyed_part(&bench->sink->request->key, part, mark))
			strbuf_addf(&kept, "%s%.*s", first ? "" : "/", SPAN_ARGS(part));
	strbuf_add(&kept, suffix);
	bench->sink->fields[FIELD_NAME] = bench_keep(bench, strbuf_span(&kept));
	strbuf_release(&kept);
}

uint32_t bench_repeat(struct bench *bench, struct span identity)
{
	uint32_t id = dict_intern(&bench->identities, identity);

	array_extend(&bench->nr_repetitions, (size_t)id + 1);
	bench->run = bench->nr_repetitions.at[id]++;
	return id;
}

/* Returns NULL past a limit. */
static struct accum *find_entry(struct bench *bench, const struct quantity *quantity)
{
	struct sink *sink = bench->sink;
	struct metric metric = {
		.name = quantity->name,
		.meaning = quantity->meaning,
		.unit = quantity->unit,
		.kind = METRIC_LEVEL,
		.direction = quantity->direction,
		.records = RECORD_RUN,
	};

	bench->too_long |= bench->run >= MOST_REPETITIONS;
	if (bench->too_long || bench->too_wide)
		return NULL;
	bench->too_wide = hist_add_metric(&bench->metrics, &metric) >= MOST_METRICS;
	sink->hist = profile_hist(&sink->profile, bench->side, bench->run);
	uint32_t key = sink_key(sink);

	return hist_entry(sink->hist, hist_add_metric(sink->hist, &metric), key);
}

/* Rounded as a double, so that 2.5 us and 2500 ns are a tie. */
static number convert(const struct quantity *quantity, number value)
{
	return quantity->scale == 1 ? value : (double)(value * quantity->scale);
}

void bench_add(struct bench *bench, const struct quantity *quantity, number value)
{
	struct accum *entry = find_entry(bench, quantity);

	if (entry)
		accum_add_weight(entry, 1, convert(quantity, value));
}

void bench_add_part(struct bench *bench, const struct quantity *quantity, number value)
{
	struct accum *entry = find_entry(bench, quantity);

	if (entry)
		accum_add_weight(entry, !entry->count, convert(quantity, value));
}

void bench_leave_out(struct bench *bench, struct span what, struct span why)
{
	struct strbuf item = { 0 };

	strbuf_addf(&item, "%.*s (%.*s)", SPAN_ARGS(what), SPAN_ARGS(why));
	if (bench->left_out.nr <= MOST_LISTED && !strlist_has(&bench->left_out, strbuf_span(&item)))
		strlist_add(&bench->left_out, strbuf_span(&item));
	strbuf_release(&item);
}

static void report_left_out(const struct bench *bench)
{
	struct strbuf list = { 0 };

	for (size_t i = 0; i < bench->left_out.nr; i++)
		strbuf_add_item(&list, i < MOST_LISTED ? bench->left_out.at[i] : "and more");
	if (list.len && !bench->metrics.series.nr)
		sink_damage(bench->sink, list.at);
	else if (list.len)
		sink_warn(bench->sink, "'%s' has no value for %s", bench->sink->path, list.at);
	strbuf_release(&list);
}

/* Benchmarks may repeat unequally often, which must not look like runs that lost a metric. */
static void complete_runs(const struct bench *bench)
{
	array_for_each(part, &bench->sink->profile.parts) {
		if (!span_equal(span_of((*part)->side), span_of(bench->side)))
			continue;
		facts_merge(&(*part)->hist.facts, &bench->facts);
		array_for_each(series, &bench->metrics.series)
			hist_add_metric(&(*part)->hist, &series->metric);
	}
}

void bench_start_side(struct bench *bench, const char *side)
{
	complete_runs(bench);
	hist_release(&bench->metrics);
	bench->side = side;
}

int bench_end(struct bench *bench, int status, struct error *err)
{
	if (status >= 0 && bench->too_long)
		status = error_set(err, "it has more than the limit of %d repetitions",
				   MOST_REPETITIONS);
	if (status >= 0 && bench->too_wide)
		status = error_set(err, "it has more than the limit of %d metrics", MOST_METRICS);
	if (status >= 0) {
		report_left_out(bench);
		complete_runs(bench);
	}
	facts_release(&bench->facts);
	dict_release(&bench->identities);
	array_release(&bench->nr_repetitions);
	hist_release(&bench->metrics);
	dict_release(&bench->texts);
	strlist_release(&bench->left_out);
	return status;
}

void bench_rename(struct input *input, const struct key_layout *layout,
		  struct span (*rename)(void *context, struct span name), void *context)
{
	int place = key_layout_find(layout, FIELD_NAME);
	struct strbuf text = { 0 };

	if (place < 0)
		return;
	array_for_each(part, &input->profile.parts) {
		struct dict renamed = { 0 };

		array_for_each(key, &(*part)->hist.keys.keys) {
			struct span name = hist_key_field(*key, (size_t)place);

			strbuf_reset(&text);
			strbuf_add(&text, span_between(key->at, name.at));
			strbuf_add(&text, rename(context, name));
			strbuf_add(&text, span_between(span_end(name), span_end(*key)));
			dict_intern(&renamed, strbuf_span(&text));
		}
		dict_release(&(*part)->hist.keys);
		(*part)->hist.keys = renamed;
	}
	strbuf_release(&text);
}

static uint32_t find_merged_key(const struct hist *run)
{
	array_for_each(series, &run->series)
		for (uint32_t key = 0; key < series->by_key.nr; key++)
			if (series->by_key.at[key].count > 1)
				return key;
	return NO_ID;
}

static void warn_of_merged_row(struct input *input, size_t name_place, const char *advice)
{
	array_for_each(part, &input->profile.parts) {
		uint32_t key = find_merged_key(&(*part)->hist);

		if (key == NO_ID)
			continue;
		struct span name = hist_key_field(dict_key(&(*part)->hist.keys, key), name_place);

		strlist_addf(&input->profile.warnings,
			     "'%s' has different results under one name, such as '%.*s', and they "
			     "were averaged; %s%s",
			     input->path, SPAN_ARGS(name), advice,
			     input->files.nr > 1 ? ", or name its files as separate runs" : "");
		return;
	}
}

void bench_warn_of_merging(const struct reader *reader, struct input *inputs, size_t nr_inputs,
			   const struct request *request, const char *advice)
{
	int name_place = key_layout_find(&request->key, FIELD_NAME);

	/* Whoever leaves the name out of the key asks for averages. */
	if (name_place < 0)
		return;
	for (size_t i = 0; i < nr_inputs; i++)
		if (inputs[i].reader->finish == reader->finish)
			warn_of_merged_row(&inputs[i], (size_t)name_place, advice);
}
