/* A span is borrowed text that need not end in NUL. A zeroed span is empty. */
#ifndef UTIL_BASE_SPAN_H
#define UTIL_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct span {
	const char *at;
	size_t len;
};

/* The arguments for "%.*s". */
#define SPAN_ARGS(span) (int)(span).len, (span).at ? (span).at : ""

static inline struct span span_of(const char *text)
{
	return (struct span){ text, text ? strlen(text) : 0 };
}

static inline struct span span_between(const char *start, const char *end)
{
	return (struct span){ start, (size_t)(end - start) };
}

static inline const char *span_end(struct span span)
{
	return span.at + span.len;
}

static inline struct span span_skip(struct span span, size_t count)
{
	return (struct span){ span.at + count, span.len - count };
}

static inline bool span_equal(struct span a, struct span b)
{
	return a.len == b.len && (!a.len || !memcmp(a.at, b.at, a.len));
}

static inline bool span_is(struct span span, const char *text)
{
	return span_equal(span, span_of(text));
}

bool span_starts_with(struct span span, const char *prefix);
bool span_ends_with(struct span span, const char *suffix);
bool span_contains(struct span span, const char *text);

/* Without the ASCII white space at either end. */
struct span span_trim(struct span span);

/*
 * Takes the text before the next `separator` off `rest`. Returns false once the last piece has
 * been taken: "a,b," has the three pieces "a", "b" and "".
 */
bool span_next(struct span *rest, char separator, struct span *piece);

/*
 * These take the first or the last blank-separated word off `rest`. `rest` must be trimmed, and
 * stays trimmed.
 */
struct span span_take_word(struct span *rest);
struct span span_pop_word(struct span *rest);

#endif
