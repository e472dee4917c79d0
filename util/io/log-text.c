#include "util/io/log-text.h"

#include "util/base/compiler.h"

#include <ctype.h>

#define ESCAPE '\033'

/* Takes `shape` off `text` if it starts so. A 9 stands for any digit. */
static bool take(struct span *text, const char *shape)
{
	size_t len = 0;

	for (; shape[len]; len++)
		if (len == text->len || (shape[len] == '9' ? !isdigit((unsigned char)text->at[len])
							   : text->at[len] != shape[len]))
			return false;
	*text = span_skip(*text, len);
	return true;
}

static struct span first_bytes(struct span text)
{
	return (struct span){ text.at, MIN(text.len, (size_t)LONGEST_MARKUP) };
}

/* Besides colours, gcc and grep clear the rest of the line, and tput resets the character set. */
static bool take_colour(struct span *text)
{
	struct span rest = first_bytes(*text);

	if (take(&rest, "\033[")) {
		while (take(&rest, "9") || take(&rest, ";") || take(&rest, ":"))
			;
		if (!take(&rest, "m") && !take(&rest, "K"))
			return false;
	} else if (!take(&rest, "\033(B")) {
		return false;
	}
	*text = span_between(rest.at, span_end(*text));
	return true;
}

/* GitLab numbers the stream, says if it is stdout or stderr, and marks a line that goes on. */
static void take_stream(struct span *line)
{
	struct span rest = *line;

	if ((take(&rest, "99O") || take(&rest, "99E")) && (take(&rest, " ") || take(&rest, "+")))
		*line = rest;
}

/* "2026-01-05T10:00:00.1234567Z ", which Jenkins puts in brackets. Each step may have a BOM. */
static bool take_time(struct span *line)
{
	struct span rest = *line;

	take(&rest, "\xef\xbb\xbf");
	bool has_brackets = take(&rest, "[");

	if (!take(&rest, "9999-99-99T99:99:99"))
		return false;
	if (take(&rest, "."))
		while (take(&rest, "9"))
			;
	if (!take(&rest, has_brackets ? "Z]" : "Z") ||
	    !(take(&rest, " ") || !rest.len || span_is(rest, "\r")))
		return false;
	take_stream(&rest);
	*line = rest;
	return true;
}

/* `gh run view --log` puts the job and the step before the time, each with a tab. */
static size_t stamp_length(struct span line)
{
	struct span rest = first_bytes(line), job, step;
	bool is_stamped = take_time(&rest) || (span_next(&rest, '\t', &job) &&
					       span_next(&rest, '\t', &step) && take_time(&rest));

	return is_stamped ? (size_t)(rest.at - line.at) : 0;
}

static struct span first_line(struct span text)
{
	const char *newline = memchr(text.at, '\n', text.len);

	return newline ? span_between(text.at, newline) : text;
}

/* It looks only at lines with a Z, which spares most text a walk from line to line. */
static bool has_stamp(struct span text)
{
	const char *zone;

	while ((zone = memchr(text.at, 'Z', text.len))) {
		const char *before = memrchr(text.at, '\n', (size_t)(zone - text.at));
		struct span line =
			first_line(span_between(before ? before + 1 : text.at, span_end(text)));

		if (stamp_length(line))
			return true;
		text = span_between(span_end(line), span_end(text));
	}
	return false;
}

bool log_has_markup(struct span text)
{
	return memchr(text.at, ESCAPE, text.len) || has_stamp(text);
}

size_t log_unfinished(struct span text)
{
	size_t len = MIN(text.len, (size_t)LONGEST_MARKUP);
	const char *end = span_end(text), *newline = memrchr(end - len, '\n', len);
	const char *start = newline ? newline + 1 : memrchr(end - len, ESCAPE, len);

	return start ? (size_t)(end - start) : 0;
}

static char *copy_without_colours(char *out, struct span text)
{
	while (text.len) {
		if (text.at[0] == ESCAPE && take_colour(&text))
			continue;
		const char *next = memchr(text.at + 1, ESCAPE, text.len - 1);
		size_t len = next ? (size_t)(next - text.at) : text.len;

		memmove(out, text.at, len);
		out += len;
		text = span_skip(text, len);
	}
	return out;
}

/* Colours go first, since a stamp may have one. */
size_t log_strip_markup(char *text, size_t len, bool starts_line)
{
	struct span rest =
		span_between(text, copy_without_colours(text, (struct span){ text, len }));
	char *out = text;

	for (; rest.len; starts_line = true) {
		struct span line = first_line(rest);
		size_t stamp = starts_line ? stamp_length(line) : 0;
		size_t whole = MIN(line.len + 1, rest.len);

		memmove(out, line.at + stamp, whole - stamp);
		out += whole - stamp;
		rest = span_skip(rest, whole);
	}
	return (size_t)(out - text);
}
