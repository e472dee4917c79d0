/*
 * Folded stacks: "root;...;leaf COUNT" on each line, or "STACK BASELINE VARIANT" in a differential
 * file. A frame may itself end in a number, so a file is differential only if it is given alone.
 */
#include "util/input/formats.h"

#include <ctype.h>

#define PROBED_LINES 50
#define LONG_STACK 100000

struct folded {
	struct sink *sink;
	struct metric metric;
	number scale;
	ARRAY(struct frame) frames;

	struct hist *sides[2]; /* set if it is read as differential */
	uint64_t nr_stacks;
	uint64_t nr_double; /* of those, with two counts */
};

/* Takes a count off the end of a trimmed line, provided that a stack remains. */
static bool pop_count(struct span *line, number *count)
{
	struct span rest = *line, word = span_pop_word(&rest);

	if (!number_parse(word, count) || !rest.len || *count < 0)
		return false;
	/* Some JIT frames are named by nothing but a blank. */
	*line = span_ends_with(rest, ";") ? span_between(rest.at, word.at - 1) : rest;
	return true;
}

/* A carriage return within a line would hide the counts before it in a name. */
static bool is_garbled(struct span text)
{
	return memchr(text.at, '\0', text.len) || memchr(text.at, '\r', text.len);
}

/* No stack starts with '#', unless it goes on as only a stack would. */
static bool is_comment(struct span line)
{
	return !line.len || (line.at[0] == '#' && !span_contains(line, ";"));
}

static bool has_letter(struct span text)
{
	for (size_t i = 0; i < text.len; i++)
		if (isalpha((unsigned char)text.at[i]) || (unsigned char)text.at[i] > 0x7f)
			return true;
	return false;
}

/* Prose and code put a blank after each semicolon. */
static bool is_nested(struct span stack)
{
	struct span frame;

	span_next(&stack, ';', &frame);
	while (span_next(&stack, ';', &frame))
		if (frame.len && frame.at[0] != ' ' && has_letter(frame))
			return true;
	return false;
}

/* One word that is no label or row of values, or "void ns::f(int) const", or "f (a.py:3)". */
static bool is_function(struct span name)
{
	char last = name.at[name.len - 1];

	if (!has_letter(name) || strchr(":=,;|", last) || span_contains(name, "  ") ||
	    span_contains(name, "\t") || span_contains(name, "\""))
		return false;
	return !span_contains(name, " ") || last == ')' || last == ']' || last == '>' ||
	       span_contains(name, "::") || span_ends_with(name, ") const");
}

/* Of the lines in the head of a file. */
struct survey {
	int nr_nested, nr_functions; /* these look like stacks */
	int nr_doubtful;	     /* they only end in a count, as a table's or a log's may */
	int nr_other;
};

static void survey_stack(struct survey *survey, struct span stack)
{
	number baseline;

	pop_count(&stack, &baseline);
	if (is_nested(stack))
		survey->nr_nested++;
	else if (is_function(stack))
		survey->nr_functions++;
	else
		survey->nr_doubtful++;
}

static enum match probe(struct span head)
{
	struct survey survey = { 0 };
	struct span line;
	number count;

	for (int nr_lines = 0; nr_lines < PROBED_LINES && span_next(&head, '\n', &line);) {
		line = span_trim(line);
		if (is_comment(line))
			continue;
		nr_lines++;
		if (!is_garbled(line) && pop_count(&line, &count))
			survey_stack(&survey, line);
		else if (head.at)
			survey.nr_other++;
		else if (line.len > LONG_STACK && !is_garbled(line) && is_nested(line))
			survey.nr_functions++; /* its count lies beyond the head, so it proves less
						*/
	}
	int nr_stacks = survey.nr_nested + survey.nr_functions;

	if (survey.nr_nested && nr_stacks >= survey.nr_doubtful + survey.nr_other)
		return MATCH_LIKELY;
	if (nr_stacks > 2 * (survey.nr_doubtful + survey.nr_other))
		return MATCH_WEAK;
	return nr_stacks + survey.nr_doubtful > survey.nr_other ? MATCH_IF_NAMED : MATCH_NONE;
}

static void choose_unit(struct folded *folded, const char *name)
{
	static const struct {
		const char *name;
		number nanoseconds;
	} times[] = { { "ns", 1 }, { "us", 1e3 }, { "ms", 1e6 }, { "s", 1e9 } };

	folded->metric.unit = name ? name : "count";
	folded->scale = 1;
	for (size_t i = 0; i < ARRAY_SIZE(times); i++) {
		if (!strcmp(times[i].name, folded->metric.unit)) {
			folded->metric.unit = "ns";
			folded->scale = times[i].nanoseconds;
		}
	}
}

static int add_stack(struct folded *folded, struct hist *hist, struct span stack, number count,
		     struct error *err)
{
	const char *separator;

	folded->frames.nr = 0;
	do {
		separator = memrchr(stack.at, ';', stack.len);
		const char *start = separator ? separator + 1 : stack.at;
		struct frame frame = { .symbol = span_between(start, stack.at + stack.len) };

		array_push(&folded->frames, frame);
		if (check_stack_depth(folded->frames.nr, err) < 0)
			return -1;
		stack.len -= frame.symbol.len + (separator != NULL);
	} while (separator);

	folded->sink->hist = hist;
	sink_add_stack(folded->sink, hist_add_metric(hist, &folded->metric), folded->frames.at,
		       folded->frames.nr, (struct cost){ count * folded->scale, 1 });
	return 0;
}

static int read_line(struct folded *folded, const struct source *source, struct span line,
		     struct error *err)
{
	/* Where the data breaks off, the count may have lost digits. */
	bool is_cut = source->damage && line.at + line.len == source->window.at;
	struct span stack = span_trim(line);
	number counts[2];

	if (is_comment(stack))
		return 0;
	if (is_garbled(stack) || is_cut || !pop_count(&stack, &counts[1])) {
		sink_skip_line(folded->sink, source->line,
			       "the line does not end in a count of 0 or more");
		return 0;
	}
	struct span shorter = stack;
	bool is_double = pop_count(&shorter, &counts[0]);

	folded->nr_stacks++;
	folded->nr_double += is_double;
	if (!folded->sides[0])
		return add_stack(folded, folded->sink->hist, stack, counts[1], err);
	if (!is_double) {
		sink_skip_line(folded->sink, source->line, "the line lacks its second count");
		return 0;
	}
	for (int side = 0; side < 2; side++)
		if (counts[side] > 0 &&
		    add_stack(folded, folded->sides[side], shorter, counts[side], err) < 0)
			return -1;
	return 0;
}

static int read_lines(struct folded *folded, struct source *source, struct error *err)
{
	struct span line;
	int ret;

	while ((ret = source_line(source, &line, err)) > 0)
		if (read_line(folded, source, line, err) < 0)
			return error_prefix(err, "line %ju", (uintmax_t)source->line);
	return ret;
}

static void expect_two_sides(struct folded *folded)
{
	struct profile *profile = &folded->sink->profile;

	profile_remove(profile, folded->sink->hist);
	for (int side = 0; side < 2; side++) {
		folded->sides[side] = profile_hist(profile, side ? "variant" : "baseline", 0);
		hist_add_metric(folded->sides[side], &folded->metric);
	}
	folded->sink->hist = folded->sides[0];
}

static int check_reading(const struct folded *folded, struct error *err)
{
	bool all_double = folded->nr_stacks && folded->nr_double == folded->nr_stacks;

	if (all_double && folded->sink->request->summarizing)
		return error_set(err, "differential folded stacks hold two runs, and a summary is "
				      "of one; keep the file itself");
	if (folded->sides[0] && 2 * folded->nr_double < folded->nr_stacks)
		return error_set(err, ONE_RUN_ADVICE);
	if (!folded->sides[0] && all_double)
		sink_warn(folded->sink,
			  "every line of '%s' ends in two numbers, and the first was taken as "
			  "part of the name; to compare them as baseline and variant, give this "
			  "file alone",
			  folded->sink->path);
	return 0;
}

static int read_folded(struct source *source, struct sink *sink, struct error *err)
{
	struct folded folded = {
		.sink = sink,
		.metric = { .name = "weight", .kind = METRIC_ADDITIVE, .records = RECORD_STACK },
	};

	choose_unit(&folded, sink->request->unit);
	if (sink->request->alone)
		expect_two_sides(&folded);
	int ret = read_lines(&folded, source, err);

	array_release(&folded.frames);
	return ret < 0 ? -1 : check_reading(&folded, err);
}

const struct reader reader_folded = {
	.name = "folded",
	.stack_advice = "fold a recording that has them, such as one by perf record -g",
	.default_key = "symbol",
	.fields = FIELD_BIT(FIELD_SYMBOL) | FIELD_BIT(FIELD_PARENT),
	.droppable = ALL_FIELDS,
	.extensions = "folded,collapsed",
	.probe = probe,
	.read = read_folded,
};
