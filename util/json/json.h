/*
 * Scans JSON in place, allocating nothing. It forgives what real writers produce: a comma before
 * a closing bracket, any bare word as a value, and a backslash that escapes nothing.
 *
 * After a failure every call finds nothing, so a caller need only check `state` at the end.
 */
#ifndef UTIL_JSON_JSON_H
#define UTIL_JSON_JSON_H

#include "util/base/number.h"

#define JSON_DEPTH_LIMIT 64

enum json_state {
	JSON_OK,
	JSON_MALFORMED,
	JSON_INCOMPLETE, /* the text ended first; more of it might mend that */
};

struct json {
	const char *at, *end;
	enum json_state state;
	unsigned newlines; /* passed so far */
};

enum json_type {
	JSON_MISSING,
	JSON_STRING, /* the text is what lies between the quotes, still escaped */
	JSON_WORD,   /* a number, true, false or null */
	JSON_OBJECT, /* the text of these two includes the brackets */
	JSON_ARRAY,
};

struct json_value {
	enum json_type type;
	struct span text;
};

static inline struct json json_scan(struct span text)
{
	return (struct json){ .at = text.at, .end = text.len ? text.at + text.len : text.at };
}

static inline bool json_is_word_character(char c)
{
	return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '-' ||
	       c == '.' || c == '+';
}

/* Takes the white space and commas that lie between items off `text`, and counts its newlines. */
static inline size_t json_skip_separators(struct span *text)
{
	const uint64_t separators =
		1ULL << ' ' | 1ULL << '\t' | 1ULL << '\r' | 1ULL << '\n' | 1ULL << ',';
	size_t newlines = 0;

	for (; text->len; *text = span_skip(*text, 1)) {
		unsigned char c = (unsigned char)text->at[0];

		if (c > ',' || !(separators >> c & 1))
			break;
		newlines += c == '\n';
	}
	return newlines;
}

/* Steps into the next value if it is an object; otherwise leaves it. */
bool json_enter_object(struct json *json);

/* Moves to the value of the object's next member, which must then be read. False at its end. */
bool json_next_member(struct json *json, struct span *name);

/* Reads the next value, with all that it holds. */
struct json_value json_read_value(struct json *json);

/* The value at a path such as "cfg.unit" within an object. A name may itself hold dots. */
struct json_value json_find(struct json_value object, struct span path);

/* Is it neither missing nor null? */
static inline bool json_is_given(struct json_value value)
{
	return value.type != JSON_MISSING && !span_is(value.text, "null");
}

/* Takes a number whether it is quoted or not. */
bool json_number(struct json_value value, number *out);

/* The value as text with no NUL in it. The result may lie in `scratch`. */
struct span json_text(struct json_value value, struct strbuf *scratch);

#endif
