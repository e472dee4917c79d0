/*
 * The text of `go test -bench`. A result is "BenchmarkNAME ITERATIONS VALUE UNIT...", a line
 * "key: value" configures the results after it, and a line "Unit UNIT ..." describes a unit.
 */
#include "util/input/format/bench/bench.h"
#include "util/input/formats.h"

#include <ctype.h>

#define PREFIX "Benchmark"
#define PROCS "gomaxprocs"
#define MOST_SETTINGS 256

/* By the id of their key. The values are from bench_keep(), so equal ones are equal pointers. */
typedef ARRAY(const char *) setting_list;

struct go {
	struct bench bench;
	struct span name;
	bool awaits_figures; /* a result was counted as lost, and its figures may yet come */
	struct dict keys;
	setting_list settings;
	ARRAY(setting_list) first_settings; /* by the identity of a benchmark */
	struct dict units;
	ARRAY(struct quantity) quantities; /* by unit */
};

static bool is_not_finite(struct span word)
{
	return span_is(word, "NaN") || span_is(word, "+Inf") || span_is(word, "-Inf");
}

/* Judges what follows the name. */
static bool is_result(struct span rest)
{
	number value;

	if (memchr(rest.at, '\0', rest.len) || !number_parse(span_take_word(&rest), &value) ||
	    !number_is_whole(value))
		return false;
	do {
		struct span figure = span_take_word(&rest), unit = span_take_word(&rest);

		if ((!number_parse(figure, &value) && !is_not_finite(figure)) || !unit.len ||
		    number_parse(unit, &value))
			return false;
	} while (span_trim(rest).len);
	return true;
}

static enum match probe(struct span head)
{
	struct span line;

	while (span_next(&head, '\n', &line)) {
		line = span_trim(line);
		if (span_starts_with(span_take_word(&line), PREFIX) && is_result(line))
			return MATCH_LIKELY;
	}
	return MATCH_NONE;
}

/* The last word before any '/' gives the dimension, as in "p99-ns/op" or "text-bytes". */
static struct quantity quantity_of(struct span unit)
{
	struct quantity quantity = { unit.at, unit.at, 1, NO_DIRECTION };
	struct span per = unit, words = { 0 }, word = { 0 };

	span_next(&per, '/', &words);
	while (span_next(&words, '-', &word))
		continue;
	if (bench_nanoseconds(word) > 0) {
		quantity.unit = "ns";
		quantity.scale = bench_nanoseconds(word);
	} else if (span_is(word, "B") || span_is(word, "bytes") || span_is(word, "MB")) {
		quantity.unit = span_is(per, "s") ? "bytes/s" : "bytes";
		quantity.scale = span_is(word, "MB") ? 1e6 : 1;
	}
	return quantity;
}

static struct quantity *find_quantity(struct go *go, struct span unit)
{
	static const struct quantity standard[] = {
		{ "ns/op", "ns", 1, LOWER_IS_BETTER },
		{ "sec/op", "ns", 1e9, LOWER_IS_BETTER, "ns/op" },
		{ "B/op", "bytes", 1, LOWER_IS_BETTER },
		{ "allocs/op", "count", 1, LOWER_IS_BETTER },
		{ "MB/s", "bytes/s", 1e6, HIGHER_IS_BETTER },
		{ "B/s", "bytes/s", 1, HIGHER_IS_BETTER, "MB/s" },
	};
	uint32_t id = dict_intern(&go->units, unit);

	if (id == go->quantities.nr) {
		array_push(&go->quantities, quantity_of(dict_key(&go->units, id)));
		for (size_t i = 0; i < ARRAY_SIZE(standard); i++)
			if (span_is(unit, standard[i].name))
				go->quantities.at[id] = standard[i];
	}
	return &go->quantities.at[id];
}

static void read_unit(struct go *go, struct span rest)
{
	struct span unit = span_take_word(&rest), word;

	while ((word = span_take_word(&rest)).len) {
		if (span_is(word, "better=higher"))
			find_quantity(go, unit)->direction = HIGHER_IS_BETTER;
		else if (span_is(word, "better=lower"))
			find_quantity(go, unit)->direction = LOWER_IS_BETTER;
	}
}

/* A Unit line holds for the whole file, also for the results before it. */
static void apply_directions(const struct go *go, struct hist *hist)
{
	array_for_each(series, &hist->series) {
		uint32_t id = dict_find(&go->units, span_of(series->metric.name));

		if (id != NO_ID)
			series->metric.direction = go->quantities.at[id].direction;
	}
}

static bool is_setting(struct span word)
{
	for (size_t i = 0; i < word.len; i++)
		if (isupper((unsigned char)word.at[i]))
			return false;
	return span_ends_with(word, ":") && islower((unsigned char)word.at[0]);
}

static void read_setting(struct go *go, struct span key, struct span value, uint64_t line)
{
	if (go->settings.nr == MOST_SETTINGS && dict_find(&go->keys, key) == NO_ID) {
		sink_skip_line(go->bench.sink, line, "there are too many configuration keys");
		return;
	}
	uint32_t id = dict_intern(&go->keys, key);

	array_extend(&go->settings, (size_t)id + 1);
	go->settings.at[id] = value.len ? bench_keep(&go->bench, value).at : NULL;
}

static struct span setting(const struct go *go, struct span key)
{
	uint32_t id = dict_find(&go->keys, key);

	return span_of(id < go->settings.nr ? go->settings.at[id] : NULL);
}

/* Takes "-PROCS" off the end of a name. Go writes none for 1. */
static struct span pop_procs(struct span *name)
{
	size_t start = name->len;

	while (isdigit((unsigned char)name->at[start - 1]))
		start--;
	if (start == name->len || name->at[start - 1] != '-')
		return span_of("");
	struct span suffix = span_skip(*name, start - 1);

	name->len = start - 1;
	return suffix;
}

static void set_name(struct go *go)
{
	struct sink *sink = go->bench.sink;
	struct span name = go->name, suffix = pop_procs(&name);

	if (key_layout_find_name(&sink->request->key, span_of(ARGS_PREFIX PROCS)) >= 0)
		suffix.len = 0;
	sink->recorded[FIELD_NAME] = go->name;
	bench_set_name(&go->bench, name, suffix, '=');
}

static struct span find_arg(void *context, struct span key)
{
	const struct go *go = context;
	struct span name = go->name, suffix = pop_procs(&name);

	if (span_is(key, PROCS))
		return suffix.len ? span_skip(suffix, 1) : span_of("1");
	struct span part = bench_name_part(name, key, '=');

	return part.at ? part : setting(go, key);
}

static void warn_of_other_settings(struct go *go, const setting_list *first)
{
	for (uint32_t id = 0; id < go->settings.nr; id++) {
		const char *key = dict_key(&go->keys, id).at;

		if (go->settings.at[id] == (id < first->nr ? first->at[id] : NULL))
			continue;
		sink_warn(go->bench.sink,
			  "'%s' has results under different '%s:' lines, and they were taken as "
			  "repetitions; tell them apart with -s +args.%s or --split args.%s",
			  go->bench.sink->path, key, key, key);
	}
}

/* Results are repetitions if they agree in name, in package, and in every field that is wanted. */
static void select_repetition(struct go *go)
{
	struct sink *sink = go->bench.sink;
	struct strbuf identity = { 0 };

	set_name(go);
	sink->fields[FIELD_PKG] = setting(go, span_of("pkg"));
	sink->fields[FIELD_CPU] = setting(go, span_of("cpu"));
	bench_set_args(&go->bench, find_arg, go);
	facts_add(&go->bench.facts, FACT_CPU_MODEL, sink->fields[FIELD_CPU]);

	for (int id = 0; id < NR_FIELD_IDS; id++)
		if (id == FIELD_NAME || id == FIELD_PKG || sink_wants(sink, id))
			strbuf_addf(&identity, "%.*s\n", SPAN_ARGS(sink->fields[id]));
	uint32_t benchmark = bench_repeat(&go->bench, strbuf_span(&identity));

	strbuf_release(&identity);
	if (benchmark < go->first_settings.nr) {
		warn_of_other_settings(go, &go->first_settings.at[benchmark]);
	} else {
		array_push(&go->first_settings, go->settings);
		array_duplicate(&array_last(&go->first_settings));
	}
}

static void add_result(struct go *go, struct span rest)
{
	struct span figure;
	number value;

	select_repetition(go);
	span_take_word(&rest);
	while ((figure = span_take_word(&rest)).len) {
		struct span unit = span_take_word(&rest);

		if (number_parse(figure, &value))
			bench_add(&go->bench, find_quantity(go, unit), value);
		else
			bench_leave_out(&go->bench, go->name, span_between(figure.at, rest.at));
	}
}

/* Does the line end in the mere start of a unit that earlier lines have? */
static bool ends_within_unit(const struct go *go, struct span line)
{
	struct span last = span_pop_word(&line);

	if (dict_find(&go->units, last) != NO_ID)
		return false;
	array_for_each(unit, &go->units.keys)
		if (unit->len > last.len && span_equal((struct span){ unit->at, last.len }, last))
			return true;
	return false;
}

/* Does it hold a time as Go writes one? */
static bool has_figures(struct span line)
{
	number value;

	for (struct span rest = span_trim(line), word = { 0 }; rest.len;) {
		struct span before = word;

		word = span_take_word(&rest);
		if (span_is(word, "ns/op") && number_parse(before, &value))
			return true;
	}
	return false;
}

/* With -v a bare name announces each benchmark, and "Benchmarking..." starts a sentence. */
static bool starts_like_result(struct span name, struct span after)
{
	struct span rest = span_trim(after);

	if (span_contains(after, "\t") || has_figures(rest))
		return true;
	return rest.len && !span_is(name, PREFIX) &&
	       (!islower((unsigned char)name.at[strlen(PREFIX)]) ||
		isdigit((unsigned char)rest.at[0]));
}

/* Takes "--- FAIL:" or "--- SKIP:" off `rest`, and says what it means; or nothing. */
static struct span take_outcome(struct span *rest)
{
	bool failed = span_starts_with(*rest, "--- FAIL");

	if (!failed && !span_starts_with(*rest, "--- SKIP"))
		return (struct span){ 0 };
	span_take_word(rest);
	span_take_word(rest);
	return span_of(failed ? "failed" : "skipped");
}

static void read_benchmark(struct go *go, const struct source *source, struct span line)
{
	bool is_unended = span_end(line) == source->window.at;
	struct span rest = span_trim(line), name = span_take_word(&rest);
	struct span outcome = take_outcome(&rest);

	go->awaits_figures = false;
	if (outcome.len) {
		bench_leave_out(&go->bench, name, outcome);
	} else if (rest.len && is_result(rest) && !memchr(name.at, '\0', name.len) &&
		   !(is_unended && ends_within_unit(go, rest))) {
		go->name = name;
		add_result(go, rest);
	} else if (starts_like_result(name, span_between(span_end(name), span_end(line)))) {
		go->awaits_figures = !has_figures(rest);
		sink_skip_line(go->bench.sink, source->line,
			       "the name is not followed by iterations, then values with units");
	}
}

static void read_line(struct go *go, const struct source *source, struct span line)
{
	struct span rest = span_trim(line), outcome = take_outcome(&rest);
	struct span word = span_take_word(&rest);

	if (outcome.len) {
		if (span_starts_with(word, PREFIX))
			bench_leave_out(&go->bench, word, outcome);
	} else if (span_starts_with(word, PREFIX)) {
		read_benchmark(go, source, line);
	} else if (span_is(word, "Unit")) {
		read_unit(go, rest);
	} else if (has_figures(line)) {
		if (!go->awaits_figures)
			sink_skip_line(go->bench.sink, source->line,
				       "the result does not start with a benchmark's name");
		go->awaits_figures = false;
	} else if (word.at == line.at && is_setting(word)) {
		read_setting(go, (struct span){ word.at, word.len - 1 }, rest, source->line);
	}
}

static int read_go(struct source *source, struct sink *sink, struct error *err)
{
	struct go go = { .bench.sink = sink };
	struct span line;
	int ret;

	while ((ret = source_line(source, &line, err)) > 0)
		read_line(&go, source, line);
	ret = bench_end(&go.bench, ret, err);
	array_for_each(part, &sink->profile.parts)
		apply_directions(&go, &(*part)->hist);

	array_for_each(settings, &go.first_settings)
		array_release(settings);
	array_release(&go.first_settings);
	array_release(&go.settings);
	array_release(&go.quantities);
	dict_release(&go.keys);
	dict_release(&go.units);
	return ret;
}

static int finish(struct input *inputs, size_t nr_inputs, const struct request *request,
		  struct error *err)
{
	(void)err;
	bench_warn_of_merging(&reader_go_bench, inputs, nr_inputs, request,
			      "tell packages apart with -s +pkg");
	return 0;
}

const struct reader reader_go_bench = {
	.name = "go-bench",
	.default_key = BENCH_KEY,
	.fields = FIELD_BIT(FIELD_NAME) | FIELD_BIT(FIELD_PKG) | FIELD_BIT(FIELD_CPU) |
		  FIELD_BIT(FIELD_ARGS),
	.extensions = "txt",
	.probe = probe,
	.read = read_go,
	.finish = finish,
};
