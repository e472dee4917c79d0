#include "util/input/format/bench/stat-line.h"

#include "util/input/format/bench/results.h"

#include <ctype.h>

#define SEPARATORS ",;\t|:@"
#define PROBED_LINES 2000
#define MOST_COLUMNS 64
#define MOST_BEFORE_VALUE 3 /* the time, the place and its number of CPUs */

/* Those past `nr` are empty, so that a parser may look a few ahead. */
struct columns {
	struct span at[MOST_COLUMNS + 3];
	size_t nr;
};

static bool is_number(struct span text)
{
	number value;

	return number_parse(text, &value);
}

static bool is_decimal(struct span text)
{
	return span_contains(text, ".") && is_number(text);
}

static bool is_value(struct span text)
{
	return is_number(text) || span_starts_with(text, "<not ");
}

/* perf quotes nothing, but a spreadsheet may have. */
static void split(struct span line, char separator, struct columns *columns)
{
	struct span column;

	*columns = (struct columns){ 0 };
	while (columns->nr < MOST_COLUMNS && span_next(&line, separator, &column)) {
		column = span_trim(column);
		column = span_skip(column, span_starts_with(column, "\""));
		column.len -= span_ends_with(column, "\"");
		columns->at[columns->nr++] = column;
	}
}

/* Reads "[TIME,][CPU0,|THREAD,|GROUP,NR_CPUS,]". */
static bool parse_place(const struct span *at, size_t nr, struct stat_line *out)
{
	if (nr && (is_decimal(at[0]) || span_is(at[0], "summary"))) {
		out->time = *at++;
		nr--;
	}
	if (!nr)
		return true;
	if (nr == 1 && span_starts_with(at[0], "CPU") && is_number(span_skip(at[0], 3)) &&
	    isdigit((unsigned char)at[0].at[3]))
		out->cpu = span_skip(at[0], 3);
	else if (nr == 1 && span_contains(at[0], "-"))
		out->thread = at[0];
	else if (nr == 2 && is_number(at[1]) && !is_number(at[0]))
		out->cpu = at[0];
	return out->cpu.len || out->thread.len;
}

static bool is_within_terms(struct span event)
{
	bool within = false;

	for (size_t i = 0; i < event.len; i++)
		within ^= event.at[i] == '/';
	return within;
}

/* Reads "EVENT,[CGROUP,][SPREAD%,]", where the event may hold the separator. */
static bool parse_event(const struct span *at, size_t nr, char separator, struct stat_line *out)
{
	size_t i = 1;

	out->repeated = nr > 1 && span_ends_with(at[nr - 1], "%");
	nr -= out->repeated;
	for (out->event = at[0]; i < nr && (separator == ':' || is_within_terms(out->event)); i++)
		out->event = span_between(at[0].at, at[i].at + at[i].len);
	if (i < nr)
		out->cgroup = at[i++];
	return i == nr;
}

/* There is no header, so the columns are found from "VALUE,UNIT,EVENT" and "RUNTIME,PERCENT". */
static bool parse_counter(const struct columns *columns, char separator, struct stat_line *out)
{
	const struct span *at = columns->at;
	size_t value = 0;

	while (!is_value(at[value]) || is_value(at[value + 1]) || !at[value + 2].len ||
	       is_value(at[value + 2]))
		if (++value > MOST_BEFORE_VALUE)
			return false;
	size_t event = value + 2, runtime = event + 1;

	while (!is_number(at[runtime]) || is_decimal(at[runtime]) || !is_decimal(at[runtime + 1]))
		if (++runtime >= columns->nr)
			return false;
	*out = (struct stat_line){
		.value = at[value],
		.unit = at[value + 1],
		.runtime = at[runtime],
		.percent_running = at[runtime + 1],
	};
	return parse_place(at, value, out) &&
	       parse_event(at + event, runtime - event, separator, out);
}

/* A further metric of the counter above has no value, unit or event. */
static bool is_derived(const struct columns *columns)
{
	for (size_t i = 0; i <= MOST_BEFORE_VALUE && i + 3 < columns->nr; i++)
		if (!columns->at[i].len && !columns->at[i + 1].len && !columns->at[i + 2].len)
			return true;
	return false;
}

enum stat_line_kind stat_parse_csv(struct span line, char separator, struct stat_line *out)
{
	const char always_running[] = { separator, '1', '0', '0', ',', '0', '0', separator, '\0' };
	struct columns columns;

	if (!memchr(line.at, separator, line.len))
		return STAT_OTHER;
	if (memchr(line.at, '\0', line.len) || memchr(line.at, '\r', line.len))
		return STAT_BAD;
	split(line, separator, &columns);
	if (parse_counter(&columns, separator, out))
		return STAT_COUNTER;
	if (span_contains(line, always_running))
		return STAT_DECIMAL_COMMAS;
	return is_derived(&columns) ? STAT_OTHER : STAT_BAD;
}

char stat_find_separator(struct span head)
{
	struct stat_line parsed;
	struct span line;

	for (int i = 0; i < PROBED_LINES && span_next(&head, '\n', &line); i++) {
		for (const char *separator = SEPARATORS; *separator; separator++) {
			const char no_unit[] = { *separator, *separator, '\0' };
			enum stat_line_kind kind =
				stat_parse_csv(span_trim(line), *separator, &parsed);

			if (kind == STAT_COUNTER ||
			    (kind == STAT_DECIMAL_COMMAS &&
			     (span_contains(line, "sec") || span_contains(line, no_unit))))
				return *separator;
		}
	}
	return 0;
}

static bool has_decimal_comma(struct span line)
{
	for (size_t i = 1; i + 1 < line.len; i++)
		if (line.at[i] == ',' && isdigit((unsigned char)line.at[i - 1]) &&
		    isdigit((unsigned char)line.at[i + 1]))
			return true;
	return false;
}

enum stat_line_kind stat_parse_json(struct span line, struct bench *bench, struct stat_line *out)
{
	static const char *const places[] = { "cpu", "core",   "cache", "cluster",
					      "die", "socket", "node" };
	struct json json = json_scan(line);
	struct json_value object = json_read_value(&json);

	if (!span_contains(line, "\"counter-value\""))
		return span_starts_with(line, "{\"") && !object.type &&
				       !span_contains(line, "\"metric-value\"")
			       ? STAT_BAD
			       : STAT_OTHER;
	*out = (struct stat_line){
		.time = results_member(object, "interval").text,
		.thread = bench_text(bench, results_member(object, "thread")),
		.value = results_member(object, "counter-value").text,
		.unit = bench_text(bench, results_member(object, "unit")),
		.event = bench_text(bench, results_member(object, "event")),
		.cgroup = bench_text(bench, results_member(object, "cgroup")),
		.runtime = results_member(object, "event-runtime").text,
		.percent_running = results_member(object, "pcnt-running").text,
		.repeated = results_member(object, "variance").type != JSON_MISSING,
	};
	for (size_t i = 0; i < ARRAY_SIZE(places) && !out->cpu.len; i++)
		out->cpu = bench_text(bench, results_member(object, places[i]));
	if (is_value(out->value) && out->event.len && json.at == json.end)
		return STAT_COUNTER;
	return span_ends_with(line, "}") && has_decimal_comma(line) ? STAT_DECIMAL_COMMAS
								    : STAT_BAD;
}
