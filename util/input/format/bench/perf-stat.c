/*
 * `perf stat -x` and `-j`. A row is an event, and a run is one invocation, within which intervals
 * and CPUs add up. With -o each invocation has a header; without, a counter that recurs starts one,
 * unless the invocation lists it twice.
 */
#include "util/input/format/bench/stat-events.h"
#include "util/input/format/bench/stat-line.h"
#include "util/input/format/perf/event-name.h"
#include "util/input/formats.h"

#include <math.h>

#define HEADER "# started on"
#define RECORD_ADVICE "perf stat -x, -o FILE --append COMMAND"
#define SAME_COUNT 0.01 /* how far two counters of one event may differ */

struct counter {
	size_t nr_listings; /* in one invocation; 0 stands for 1 */

	/* Of the last count that was taken. */
	size_t run; /* from 1 */
	size_t nr_seen;
	number time, value, runtime;
};

struct perf_stat {
	struct bench bench;
	char separator; /* 0 for JSON */
	struct stat_line line;
	struct strbuf event, identity;

	bool has_headers;
	bool run_has_lines, run_has_intervals;
	struct dict identities;
	ARRAY(struct counter) counters; /* by identity */
};

static enum match probe_csv(struct span head)
{
	return stat_find_separator(head) ? MATCH_LIKELY : MATCH_NONE;
}

static enum match probe_json(struct span head)
{
	struct span line;

	while (span_next(&head, '\n', &line)) {
		line = span_trim(line);
		if (span_starts_with(line, "{") && span_contains(line, "\"counter-value\"") &&
		    span_contains(line, "\"event\""))
			return MATCH_CERTAIN;
		if (span_starts_with(line, "\"counter-value\""))
			return MATCH_LIKELY; /* reformatted, which reading will point out */
	}
	return MATCH_NONE;
}

static enum match probe_human(struct span head)
{
	struct span line;

	while (span_next(&head, '\n', &line))
		if (span_starts_with(span_trim(line), "Performance counter stats for ") ||
		    (span_starts_with(line, "# ") && span_contains(line, " time ") &&
		     span_contains(line, " counts ") && span_ends_with(span_trim(line), " events")))
			return MATCH_LIKELY;
	return MATCH_NONE;
}

static void start_run(struct perf_stat *stat)
{
	stat->bench.run += stat->run_has_lines;
	stat->run_has_lines = stat->run_has_intervals = false;
}

static struct counter *find_counter(struct perf_stat *stat)
{
	const struct stat_line *line = &stat->line;

	strbuf_reset(&stat->event);
	stat_event_name(&stat->event, line->event);
	strbuf_reset(&stat->identity);
	strbuf_addf(&stat->identity, "%s\n%.*s\n%.*s\n%.*s", strbuf_str(&stat->event),
		    SPAN_ARGS(line->cpu), SPAN_ARGS(line->thread), SPAN_ARGS(line->cgroup));
	uint32_t id = dict_intern(&stat->identities, strbuf_span(&stat->identity));

	return array_slot(&stat->counters, id);
}

static enum stat_line_kind parse_line(struct perf_stat *stat, struct span line)
{
	if (!line.len || line.at[0] == '#')
		return STAT_OTHER;
	return stat->separator ? stat_parse_csv(line, stat->separator, &stat->line)
			       : stat_parse_json(line, &stat->bench, &stat->line);
}

/*
 * The rarest counter occurs once in each invocation, so one that occurs twice as often is listed
 * twice, as in -e '{cycles,instructions},{cycles,branches}'. Where the numbers do not divide, or
 * most lines would be such repeats, the invocations more likely had different events.
 */
static void count_listings(struct perf_stat *stat, struct span head)
{
	size_t nr_runs = SIZE_MAX, nr_lines = 0;
	bool is_regular = true;
	struct span line;

	while (span_next(&head, '\n', &line))
		if (parse_line(stat, span_trim(line)) == STAT_COUNTER && !stat->line.time.len)
			find_counter(stat)->nr_listings++;
	array_for_each(counter, &stat->counters)
		nr_runs = MIN(nr_runs, counter->nr_listings);
	array_for_each(counter, &stat->counters) {
		is_regular &= counter->nr_listings % nr_runs == 0;
		counter->nr_listings /= nr_runs;
		nr_lines += counter->nr_listings;
	}
	if (!is_regular || nr_lines >= 2 * stat->counters.nr)
		array_for_each(counter, &stat->counters)
			counter->nr_listings = 0;
}

static number figure_or_nan(struct span text)
{
	number value;

	return number_parse(text, &value) ? value : NAN;
}

/* Two invocations do not count the same in the same time, to the nanosecond. */
static bool is_listed_again(const struct counter *last, const struct counter *next)
{
	return last->nr_seen < last->nr_listings ||
	       (next->runtime > 0 && next->runtime == last->runtime &&
		fabsl(next->value - last->value) <= SAME_COUNT * last->value);
}

/* Finds the line's run. Returns false if that has already counted what the line says. */
static bool place_in_run(struct perf_stat *stat)
{
	struct counter *counter = find_counter(stat);
	struct counter next = {
		.nr_listings = counter->nr_listings,
		.nr_seen = 1,
		.value = figure_or_nan(stat->line.value),
		.runtime = figure_or_nan(stat->line.runtime),
	};
	bool is_interval = number_parse(stat->line.time, &next.time);

	if (stat->run_has_intervals && !is_interval)
		return false; /* the totals of --summary */
	if (counter->run == stat->bench.run + 1 && next.time <= counter->time) {
		if (stat->has_headers ||
		    (is_interval ? next.time == counter->time : is_listed_again(counter, &next))) {
			counter->nr_seen++;
			sink_warn(stat->bench.sink,
				  "'%s' counts %s twice in one run; the first count was taken",
				  stat->bench.sink->path, strbuf_str(&stat->event));
			return false;
		}
		start_run(stat);
	}
	next.run = stat->bench.run + 1;
	*counter = next;
	stat->run_has_lines = true;
	stat->run_has_intervals = is_interval;
	return true;
}

static struct span find_arg(void *context, struct span key)
{
	const struct stat_line *line = context;

	return span_is(key, "cgroup") ? line->cgroup : (struct span){ 0 };
}

static void set_fields(struct perf_stat *stat)
{
	struct span *fields = stat->bench.sink->fields, thread = stat->line.thread;
	const char *dash = thread.len ? memrchr(thread.at, '-', thread.len) : NULL;

	fields[FIELD_NAME] = strbuf_span(&stat->event);
	fields[FIELD_CPU] = stat->line.cpu;
	fields[FIELD_COMM] = dash ? span_between(thread.at, dash) : thread;
	fields[FIELD_TID] = dash ? span_between(dash + 1, thread.at + thread.len) : span_of("");
	bench_set_args(&stat->bench, find_arg, &stat->line);
}

/* Where a clock has no unit, old releases write milliseconds, and only those have decimals. */
static struct span unit_of(const struct perf_stat *stat)
{
	const struct stat_line *line = &stat->line;

	if (line->unit.len || !stat_event_is_clock(line->event))
		return line->unit;
	return span_of(stat->separator && span_contains(line->value, ".") ? "msec" : "ns");
}

static struct quantity quantity_of(struct bench *bench, struct span unit)
{
	const char *name = bench_keep(bench, unit).at;

	if (!unit.len)
		return (struct quantity){ "event-count", "count", 1, LOWER_IS_BETTER };
	if (bench_nanoseconds(unit) > 0)
		return (struct quantity){ "event-time", "ns", bench_nanoseconds(unit),
					  LOWER_IS_BETTER };
	if (span_is(unit, "MiB"))
		return (struct quantity){ "event-bytes", "bytes", 1 << 20, LOWER_IS_BETTER };
	return (struct quantity){ name, name, 1, LOWER_IS_BETTER };
}

static void warn_of_doubts(struct sink *sink, const struct stat_line *line)
{
	number percent;

	if (line->repeated)
		sink_warn(sink,
			  "perf stat -r keeps one figure for all repetitions (in perf 6.1, the "
			  "last one's), so it counts as one run; repeat this "
			  "instead: " RECORD_ADVICE);
	if (number_parse(line->percent_running, &percent) && percent < 100)
		sink_warn(sink,
			  "some events in '%s' were counted only part of the time, and perf "
			  "extrapolated them; count fewer at once",
			  sink->path);
}

static void add_counter(struct perf_stat *stat)
{
	const struct stat_line *line = &stat->line;
	number value;

	if (!place_in_run(stat))
		return;
	if (number_parse(line->value, &value)) {
		struct quantity quantity = quantity_of(&stat->bench, unit_of(stat));

		set_fields(stat);
		bench_add_part(&stat->bench, &quantity, value);
		warn_of_doubts(stat->bench.sink, line);
	} else if (span_is(line->value, "<not supported>")) {
		bench_leave_out(&stat->bench, line->event, span_of("not supported"));
	} else if (!line->time.len && !line->cpu.len && !line->thread.len) {
		/* In one interval or on one CPU, it only means that nothing ran. */
		bench_leave_out(&stat->bench, line->event, span_of("not counted"));
	}
}

static int read_line(struct perf_stat *stat, struct span line, uint64_t place, struct error *err)
{
	if (span_starts_with(line, HEADER)) {
		stat->has_headers = true;
		start_run(stat);
	}
	enum stat_line_kind kind = parse_line(stat, line);

	if (kind == STAT_DECIMAL_COMMAS)
		return error_set(err, "line %ju has decimal commas; run perf stat with LC_ALL=C",
				 (uintmax_t)place);
	if (kind == STAT_COUNTER)
		add_counter(stat);
	else if (kind == STAT_BAD)
		sink_skip_line(stat->bench.sink, place,
			       stat->separator
				       ? "the line is not a row of perf stat -x"
				       : "the line is not one whole JSON object of a counter");
	return 0;
}

static int read_lines(struct source *source, struct sink *sink, char separator, struct error *err)
{
	struct perf_stat stat = { .bench.sink = sink, .separator = separator };
	struct span line;
	int ret = 0;

	count_listings(&stat, source->window);
	while (ret == 0 && (ret = source_line(source, &line, err)) > 0)
		ret = read_line(&stat, span_trim(line), source->line, err);
	strbuf_release(&stat.event);
	strbuf_release(&stat.identity);
	dict_release(&stat.identities);
	array_release(&stat.counters);
	return bench_end(&stat.bench, ret, err);
}

static int read_csv(struct source *source, struct sink *sink, struct error *err)
{
	char separator = stat_find_separator(source->window);

	if (!separator)
		return error_set(err, "it has no row of perf stat -x; record with: " RECORD_ADVICE);
	return read_lines(source, sink, separator, err);
}

static int read_json(struct source *source, struct sink *sink, struct error *err)
{
	return read_lines(source, sink, 0, err);
}

static int finish(struct input *inputs, size_t nr_inputs, const struct request *request,
		  struct error *err)
{
	(void)err;
	if (request->pairs_loosely)
		stat_pair_events(inputs, nr_inputs, &request->key);
	bench_warn_of_merging(&reader_perf_stat_csv, inputs, nr_inputs, request,
			      "record them with --append");
	return 0;
}

#define STAT_FIELDS                                                             \
	(FIELD_BIT(FIELD_NAME) | FIELD_BIT(FIELD_CPU) | FIELD_BIT(FIELD_COMM) | \
	 FIELD_BIT(FIELD_TID) | FIELD_BIT(FIELD_ARGS))

const struct reader reader_perf_stat_csv = {
	.name = "perf-stat-csv",
	.default_key = BENCH_KEY,
	.fields = STAT_FIELDS,
	.extensions = "csv",
	.probe = probe_csv,
	.read = read_csv,
	.finish = finish,
};

const struct reader reader_perf_stat_json = {
	.name = "perf-stat-json",
	.default_key = BENCH_KEY,
	.fields = STAT_FIELDS,
	.extensions = "json",
	.probe = probe_json,
	.read = read_json,
	.finish = finish,
};

const struct reader reader_perf_stat_human = {
	.name = "perf-stat-human",
	.probe = probe_human,
	.refusal = "it is the output of perf stat for people; record with: " RECORD_ADVICE,
};
