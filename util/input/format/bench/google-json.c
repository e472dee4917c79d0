/* Google Benchmark's JSON: a row for each repetition, then rows of statistics over them. */
#include "util/input/format/bench/google.h"
#include "util/input/format/bench/results.h"
#include "util/input/formats.h"

#define LIST "benchmarks"

struct google {
	struct bench bench;
	struct dict sampled; /* the names that have repetitions */

	struct json_value row;
	struct span name;
	struct span aggregate; /* empty for a repetition */
};

static enum match probe(struct span head)
{
	struct span rows = results_probe(head, LIST);

	if (span_contains(rows, "\"real_time\"") || span_contains(rows, "\"run_name\""))
		return MATCH_CERTAIN;
	return rows.len && span_contains(head, "\"mhz_per_cpu\"") ? MATCH_LIKELY : MATCH_NONE;
}

static struct span text_of(struct google *google, const char *member)
{
	return bench_text(&google->bench, results_member(google->row, member));
}

/* Releases before 1.5 mark an aggregate only by the end of its name. */
static void take_suffix(struct google *google)
{
	static const char *const suffixes[] = { "_mean", "_median", "_stddev", "_BigO", "_RMS" };

	for (size_t i = 0; i < ARRAY_SIZE(suffixes) && !google->aggregate.len; i++) {
		if (span_ends_with(google->name, suffixes[i])) {
			google->name.len -= strlen(suffixes[i]);
			google->aggregate = span_of(suffixes[i] + 1);
		}
	}
}

static void select_row(struct google *google, struct json_value row)
{
	google->row = row;
	google->name = text_of(google, "run_name");
	google->aggregate = text_of(google, "aggregate_name");
	if (google->name.len)
		return;
	google->name = text_of(google, "name");
	take_suffix(google);
}

static struct span find_arg(void *context, struct span key)
{
	struct google *google = context;
	struct span part = bench_name_part(google->name, key, ':');

	return part.at ? part : bench_text(&google->bench, json_find(google->row, key));
}

static bool is_counter(struct span name, struct json_value value)
{
	static const char *const others[] = {
		"family_index", "per_family_instance_index",
		"repetitions",	"repetition_index",
		"threads",	"iterations",
		"real_time",	"cpu_time",
	};

	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (span_is(name, others[i]))
			return false;
	return value.type == JSON_WORD && !span_is(value.text, "true") &&
	       !span_is(value.text, "false");
}

static void add_figure(struct google *google, struct quantity quantity, struct json_value value)
{
	number figure;

	if (json_number(value, &figure))
		bench_add(&google->bench, &quantity, figure);
	else
		google_leave_out(&google->bench, google->name, &quantity);
}

static void add_figures(struct google *google, number nanoseconds)
{
	struct json json = json_scan(google->row.text);
	struct json_value name = { .type = JSON_STRING };

	for (size_t i = 0; i < GOOGLE_NR_TIMES; i++) {
		struct quantity time = google_time(i, nanoseconds);

		add_figure(google, time, results_member(google->row, time.name));
	}
	json_enter_object(&json);
	while (json_next_member(&json, &name.text)) {
		struct json_value value = json_read_value(&json);

		if (is_counter(name.text, value))
			add_figure(google, google_counter(bench_text(&google->bench, name).at),
				   value);
	}
}

static bool leave_out_if(struct google *google, const char *flag, const char *message)
{
	bool is_set = span_is(text_of(google, flag), "true");

	if (is_set)
		bench_leave_out(&google->bench, google->name, text_of(google, message));
	return is_set;
}

static void add_row(struct google *google, uint64_t line)
{
	struct bench *bench = &google->bench;
	number nanoseconds = bench_nanoseconds(text_of(google, "time_unit"));
	struct strbuf identity = { 0 };

	if (leave_out_if(google, "error_occurred", "error_message") ||
	    leave_out_if(google, "skipped", "skip_message"))
		return;
	if (!google->name.len || nanoseconds == 0) {
		sink_skip_line(bench->sink, line,
			       "the benchmark lacks a name or a known time_unit");
		return;
	}
	/* Two benchmarks may be registered under one name. */
	strbuf_addf(&identity, "%s %s %.*s", text_of(google, "family_index").at,
		    text_of(google, "per_family_instance_index").at, SPAN_ARGS(google->name));
	bench_repeat(bench, strbuf_span(&identity));
	strbuf_release(&identity);
	google_set_name(bench, google->name);
	bench_set_args(bench, find_arg, google);
	add_figures(google, nanoseconds);
}

static void add_rows(struct google *google, const struct results *results)
{
	struct sink *sink = google->bench.sink;

	array_for_each(item, &results->items) {
		select_row(google, item->value);
		if (google->aggregate.len)
			continue;
		dict_intern(&google->sampled, google->name);
		add_row(google, item->line);
	}
	array_for_each(item, &results->items) {
		select_row(google, item->value);
		if (!span_is(google->aggregate, "mean") ||
		    dict_find(&google->sampled, google->name) != NO_ID)
			continue;
		add_row(google, item->line);
		google_warn_of_mean(sink);
	}
}

static int read_google(struct source *source, struct sink *sink, struct error *err)
{
	struct google google = { .bench.sink = sink };
	struct results results = { 0 };
	int ret = results_load(&results, LIST, source, sink, err);

	google.row = results.context;
	facts_add(&google.bench.facts, FACT_HOST, text_of(&google, "host_name"));
	facts_add(&google.bench.facts, FACT_PROGRAM, text_of(&google, "executable"));
	sink->fields[FIELD_HOST] = text_of(&google, "host_name");
	add_rows(&google, &results);
	results_release(&results);
	dict_release(&google.sampled);
	return bench_end(&google.bench, ret, err);
}

static int finish(struct input *inputs, size_t nr_inputs, const struct request *request,
		  struct error *err)
{
	(void)err;
	bench_warn_of_merging(&reader_google_benchmark, inputs, nr_inputs, request,
			      "give each its own name");
	return 0;
}

const struct reader reader_google_benchmark = {
	.name = "google-benchmark",
	.default_key = BENCH_KEY,
	.fields = FIELD_BIT(FIELD_NAME) | FIELD_BIT(FIELD_HOST) | FIELD_BIT(FIELD_ARGS),
	.extensions = "json",
	.probe = probe,
	.read = read_google,
	.finish = finish,
};
