/*
 * Google Benchmark's console table. It has the rows of the JSON, but marks a statistic only by the
 * end of its name, so the rows are gathered first and then told apart by their neighbours.
 */
#include "util/input/format/bench/google-line.h"
#include "util/input/formats.h"

#include <math.h>

#define MEAN "_mean"

struct console_row {
	struct google_line line;
	struct span counter_names; /* from the heading above it */
};

struct console {
	struct bench bench;
	ARRAY(struct console_row) rows;
	struct span counter_names;
	struct dict sampled; /* the names that have repetitions */

	/* Of the row being added. */
	struct span name, label;
	google_count_list counts;
};

static enum match probe(struct span head)
{
	struct span text;

	while (span_next(&head, '\n', &text)) {
		enum google_line_kind kind = google_line_parse(text).kind;

		if (kind == GOOGLE_HEADING || kind == GOOGLE_TIMES)
			return MATCH_LIKELY;
	}
	return MATCH_NONE;
}

static void read_line(struct console *console, struct span text, uint64_t place)
{
	struct google_line line = google_line_parse(text);
	struct bench *bench = &console->bench;

	if (line.kind == GOOGLE_HEADING) {
		console->counter_names = bench_keep(bench, line.rest);
	} else if (line.kind == GOOGLE_TIMES) {
		line.name = bench_keep(bench, line.name);
		line.rest = bench_keep(bench, line.rest);
		array_push(&console->rows, (struct console_row){ line, console->counter_names });
	} else if (line.kind == GOOGLE_FAILURE) {
		bench_leave_out(bench, line.name, line.rest);
	} else if (line.kind == GOOGLE_BAD) {
		sink_skip_line(bench->sink, place,
			       "the name is not followed by two times with units, then iterations");
	}
}

static struct span find_arg(void *context, struct span key)
{
	const struct console *console = context;
	struct span part = bench_name_part(console->name, key, ':');

	return !part.at && span_is(key, "label") ? console->label : part;
}

static void add_row(struct console *console, const struct console_row *row, struct span name)
{
	struct bench *bench = &console->bench;

	console->name = name;
	console->label = row->line.rest;
	if (!google_take_counters(&console->label, row->counter_names, &console->counts))
		bench_leave_out(bench, name, span_of("its counters do not fit the heading"));
	bench_repeat(bench, name);
	google_set_name(bench, name);
	bench_set_args(bench, find_arg, console);
	for (size_t i = 0; i < GOOGLE_NR_TIMES; i++) {
		struct quantity time = google_time(i, row->line.nanoseconds[i]);

		bench_add(bench, &time, row->line.times[i]);
	}
	array_for_each(count, &console->counts) {
		struct quantity counter = google_counter(bench_keep(bench, count->name).at);

		if (isnan(count->value))
			google_leave_out(bench, name, &counter);
		else
			bench_add(bench, &counter, count->value);
	}
}

/* The benchmark that a row is the mean of, if its name says so; or nothing. */
static struct span subject_of(const struct google_line *mean)
{
	return span_ends_with(mean->name, MEAN)
		       ? (struct span){ mean->name.at, mean->name.len - strlen(MEAN) }
		       : (struct span){ 0 };
}

/* A program may add statistics of its own. They count the repetitions, as their mean does. */
static bool is_statistic_beside(const struct google_line *mean, const struct google_line *line)
{
	struct span subject = subject_of(mean);

	if (!subject.len || line->name.len <= subject.len ||
	    memcmp(line->name.at, subject.at, subject.len) != 0)
		return false;
	struct span suffix = span_skip(line->name, subject.len);

	return span_is(suffix, "_stddev") || (suffix.at[0] == '_' && !span_is(suffix, MEAN) &&
					      line->iterations == mean->iterations);
}

/* A name that ends in "_mean" is a benchmark's own, unless other statistics follow it. */
static void add_rows(struct console *console)
{
	const struct console_row *rows = console->rows.at;

	for (size_t i = 0, next = 1; i < console->rows.nr; i = next++) {
		const struct google_line *line = &rows[i].line;

		while (next < console->rows.nr && is_statistic_beside(line, &rows[next].line))
			next++;
		if (next == i + 1) {
			dict_intern(&console->sampled, line->name);
			add_row(console, &rows[i], line->name);
		} else if (dict_find(&console->sampled, subject_of(line)) == NO_ID) {
			add_row(console, &rows[i], subject_of(line));
			google_warn_of_mean(console->bench.sink);
		}
	}
}

static int read_console(struct source *source, struct sink *sink, struct error *err)
{
	struct console console = { .bench.sink = sink, .counter_names = span_of("") };
	struct span text;
	int ret;

	while ((ret = source_line(source, &text, err)) > 0)
		read_line(&console, text, source->line);
	add_rows(&console);
	array_release(&console.rows);
	array_release(&console.counts);
	dict_release(&console.sampled);
	return bench_end(&console.bench, ret, err);
}

/* It is not shared with the JSON's reader, so that a log beside that file is no part of the run. */
static int finish(struct input *inputs, size_t nr_inputs, const struct request *request,
		  struct error *err)
{
	(void)err;
	bench_warn_of_merging(&reader_google_console, inputs, nr_inputs, request,
			      "give each its own name");
	return 0;
}

const struct reader reader_google_console = {
	.name = "google-benchmark-console",
	.default_key = BENCH_KEY,
	.fields = FIELD_BIT(FIELD_NAME) | FIELD_BIT(FIELD_ARGS),
	.extensions = "txt,log",
	.probe = probe,
	.read = read_console,
	.finish = finish,
};
