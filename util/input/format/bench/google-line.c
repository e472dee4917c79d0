#include "util/input/format/bench/google-line.h"

#include <ctype.h>
#include <math.h>

#define COUNTER_WIDTH 11 /* of the narrowest column, with the space before it */

static bool take_heading(struct span text, struct google_line *line)
{
	static const char *const titles[] = { "Benchmark", "Time", "CPU", "Iterations" };
	const char *end = span_end(text);
	struct span word = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(titles); i++) {
		word = span_take_word(&text);
		if (!span_is(word, titles[i]))
			return false;
	}
	if (!span_is(text, "UserCounters..."))
		line->rest = span_between(span_end(word), end);
	return true;
}

static bool take_failure(struct span text, struct google_line *line)
{
	static const char *const marks[] = { " ERROR OCCURRED: '", " SKIPPED: '" };

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++) {
		const char *mark = memmem(text.at, text.len, marks[i], strlen(marks[i]));

		if (!mark)
			continue;
		line->name = span_trim(span_between(text.at, mark));
		line->rest = span_between(mark + strlen(marks[i]), span_end(text));
		line->rest.len -= span_ends_with(line->rest, "'");
		return true;
	}
	return false;
}

/* Reads "TIME UNIT TIME UNIT ITERATIONS". */
static bool take_times(struct span text, struct google_line *line)
{
	for (size_t i = 0; i < GOOGLE_NR_TIMES; i++) {
		if (!number_parse(span_take_word(&text), &line->times[i]))
			return false;
		line->nanoseconds[i] = bench_nanoseconds(span_take_word(&text));
		if (line->nanoseconds[i] == 0)
			return false;
	}
	if (!number_parse(span_take_word(&text), &line->iterations))
		return false;
	line->rest = text;
	return number_is_whole(line->iterations);
}

/* A name may hold spaces, so the figures are sought after each of its words. */
static enum google_line_kind parse_row(struct span text, struct google_line *line)
{
	bool is_like_row = span_starts_with(text, "BM_");
	struct span rest = text;

	while (rest.len) {
		line->name = span_between(text.at, span_end(span_take_word(&rest)));
		struct span ahead = rest, figure = span_take_word(&ahead);
		struct span unit = span_take_word(&ahead);

		if (take_times(rest, line))
			return GOOGLE_TIMES;
		if (span_is(unit, "%") || span_ends_with(line->name, "_BigO"))
			return GOOGLE_UNTIMED;
		/* Unlike a time in a sentence, one in a column is padded. */
		is_like_row |= bench_nanoseconds(unit) > 0 &&
			       figure.at > span_end(line->name) + 1 &&
			       isdigit((unsigned char)figure.at[0]);
	}
	return is_like_row ? GOOGLE_BAD : GOOGLE_OTHER;
}

struct google_line google_line_parse(struct span text)
{
	struct google_line line = { 0 };

	text = span_trim(text);
	if (!text.len)
		return line;
	if (take_heading(text, &line))
		line.kind = GOOGLE_HEADING;
	else if (take_failure(text, &line))
		line.kind = GOOGLE_FAILURE;
	else
		line.kind = parse_row(text, &line);
	if (line.kind != GOOGLE_OTHER &&
	    (memchr(text.at, '\0', text.len) || memchr(text.at, '\r', text.len)))
		line.kind = GOOGLE_BAD;
	return line;
}

static bool pop_suffix(struct span *text, const char *suffix)
{
	bool found = span_ends_with(*text, suffix);

	text->len -= found ? strlen(suffix) : 0;
	return found;
}

/* Reads "12.5k", "3Gi/s" or "940ns", where `thousand` is what a plain "k" stands for. */
static bool parse_count(struct span text, number thousand, number *value)
{
	static const char prefixes[] = "yzafpnum kMGTPEZY";
	const char *one = strchr(prefixes, ' '), *prefix = NULL;

	if (!pop_suffix(&text, "/s"))
		pop_suffix(&text, "s");
	*value = NAN;
	if (span_is(span_skip(text, span_starts_with(text, "-")), "inf") ||
	    span_is(span_skip(text, span_starts_with(text, "-")), "nan"))
		return true;
	if (pop_suffix(&text, "i"))
		thousand = 1024;
	if (text.len)
		prefix = strchr(prefixes, span_ends_with(text, "K") ? 'k' : text.at[text.len - 1]);
	text.len -= prefix != NULL;
	if (!number_parse(text, value))
		return false;
	*value *= prefix ? powl(thousand, prefix - one) : 1;
	return true;
}

/* Older releases write G for Gi, which the library itself uses only for bytes. */
static bool add_count(google_count_list *counts, struct span name, struct span text)
{
	struct google_count count = { name };

	if (!name.len ||
	    !parse_count(text, span_is(name, GOOGLE_BYTE_RATE) ? 1024 : 1000, &count.value))
		return false;
	array_push(counts, count);
	return true;
}

/* Takes "NAME=VALUE", whose name may hold spaces. */
static bool take_named(struct span *rest, google_count_list *counts)
{
	const char *equals = rest->len ? memchr(rest->at, '=', rest->len) : NULL;

	if (!equals)
		return false;
	struct span after = span_between(equals + 1, span_end(*rest));

	if (!add_count(counts, span_between(rest->at, equals), span_take_word(&after)))
		return false;
	*rest = after;
	return true;
}

/* Before 1.5 the two rates had no names, as in "1.2GB/s 3M items/s", and a k was 1024 in both. */
static bool take_rate(struct span *rest, google_count_list *counts)
{
	struct span after = *rest, text = span_take_word(&after);
	bool is_bytes = pop_suffix(&text, "B/s");
	struct google_count count = { span_of(is_bytes ? GOOGLE_BYTE_RATE : GOOGLE_ITEM_RATE) };

	if ((!is_bytes && !span_is(span_take_word(&after), "items/s")) ||
	    !parse_count(text, 1024, &count.value))
		return false;
	array_push(counts, count);
	*rest = after;
	return true;
}

/* Takes the words that fill a column of `width` or more. */
static struct span take_title(struct span *names, size_t width)
{
	struct span words = span_trim(*names), title = { names->at, 0 };

	while (words.len && title.len < width)
		title = span_between(names->at, span_end(span_take_word(&words)));
	*names = span_skip(*names, title.len);
	return span_trim(title);
}

static bool take_columns(struct span *rest, struct span names, size_t width,
			 google_count_list *counts)
{
	struct span after = *rest;

	for (counts->nr = 0; names.len;)
		if (!add_count(counts, take_title(&names, width), span_take_word(&after)))
			return false;
	*rest = after;
	return true;
}

bool google_take_counters(struct span *rest, struct span names, google_count_list *counts)
{
	/* Where a heading has more words than the row has figures, some names hold spaces. */
	if (!take_columns(rest, names, 1, counts) &&
	    !take_columns(rest, names, COUNTER_WIDTH, counts)) {
		counts->nr = 0;
		return false;
	}
	while (take_rate(rest, counts) || (!names.len && take_named(rest, counts)))
		continue;
	return true;
}
