#include "util/base/span.h"

static bool is_blank(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

bool span_starts_with(struct span span, const char *prefix)
{
	size_t len = strlen(prefix);

	return span.len >= len && span_is((struct span){ span.at, len }, prefix);
}

bool span_ends_with(struct span span, const char *suffix)
{
	size_t len = strlen(suffix);

	return span.len >= len && span_is(span_skip(span, span.len - len), suffix);
}

bool span_contains(struct span span, const char *text)
{
	return span.len && memmem(span.at, span.len, text, strlen(text));
}

struct span span_trim(struct span span)
{
	while (span.len && is_blank(span.at[0]))
		span = span_skip(span, 1);
	while (span.len && is_blank(span.at[span.len - 1]))
		span.len--;
	return span;
}

bool span_next(struct span *rest, char separator, struct span *piece)
{
	if (!rest->at)
		return false;
	const char *end = memchr(rest->at, separator, rest->len);

	*piece = end ? span_between(rest->at, end) : *rest;
	*rest = end ? span_skip(*rest, piece->len + 1) : (struct span){ 0 };
	return true;
}

struct span span_take_word(struct span *rest)
{
	struct span word = { rest->at, 0 };

	while (word.len < rest->len && !is_blank(word.at[word.len]))
		word.len++;
	*rest = span_trim(span_skip(*rest, word.len));
	return word;
}

struct span span_pop_word(struct span *rest)
{
	size_t start = rest->len;

	if (!start)
		return *rest;
	while (start && !is_blank(rest->at[start - 1]))
		start--;
	struct span word = span_skip(*rest, start);

	*rest = span_trim((struct span){ rest->at, start });
	return word;
}
