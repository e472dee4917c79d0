#include "util/json/json.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <uchar.h>

static bool fail(struct json *json, enum json_state state)
{
	if (json->state == JSON_OK)
		json->state = state;
	return false;
}

/* The next character that is not white space, or -1 after a failure. */
static int peek(struct json *json)
{
	for (; json->state == JSON_OK && json->at < json->end; json->at++) {
		unsigned char c = (unsigned char)*json->at;

		if (c == '\n')
			json->newlines++;
		else if (c != ' ' && c != '\t' && c != '\r')
			return c;
	}
	fail(json, JSON_INCOMPLETE);
	return -1;
}

static bool accept(struct json *json, char c)
{
	if (peek(json) != c)
		return false;
	json->at++;
	return true;
}

static bool read_string(struct json *json, struct span *out)
{
	if (!accept(json, '"'))
		return fail(json, JSON_MALFORMED);
	bool escaped = false;

	for (const char *at = json->at; at < json->end; at++) {
		if (*at == '\n' || !*at)
			return fail(json, JSON_MALFORMED);
		if (*at == '"' && !escaped) {
			*out = span_between(json->at, at);
			json->at = at + 1;
			return true;
		}
		escaped = *at == '\\' && !escaped;
	}
	return fail(json, JSON_INCOMPLETE);
}

static void skip_word(struct json *json)
{
	const char *start = json->at;

	while (json->at < json->end && json_is_word_character(*json->at))
		json->at++;
	if (json->at == json->end)
		fail(json, JSON_INCOMPLETE);
	else if (json->at == start)
		fail(json, JSON_MALFORMED);
}

bool json_enter_object(struct json *json)
{
	return accept(json, '{');
}

/* Is there another item before the closing bracket? */
static bool next_item(struct json *json, char closing)
{
	accept(json, ',');
	return !accept(json, closing) && json->state == JSON_OK;
}

bool json_next_member(struct json *json, struct span *name)
{
	return next_item(json, '}') && read_string(json, name) &&
	       (accept(json, ':') || fail(json, JSON_MALFORMED));
}

static struct json_value read_value(struct json *json, int depth)
{
	struct json_value value = { .type = JSON_WORD };
	int first = peek(json);
	const char *start = json->at;
	struct span name;

	if (first < 0 || depth > JSON_DEPTH_LIMIT) {
		fail(json, JSON_MALFORMED);
	} else if (first == '"') {
		value.type = JSON_STRING;
		read_string(json, &value.text);
	} else if (accept(json, '{')) {
		value.type = JSON_OBJECT;
		while (json_next_member(json, &name))
			read_value(json, depth + 1);
	} else if (accept(json, '[')) {
		value.type = JSON_ARRAY;
		while (next_item(json, ']'))
			read_value(json, depth + 1);
	} else {
		skip_word(json);
	}
	if (json->state != JSON_OK)
		return (struct json_value){ 0 };
	if (value.type != JSON_STRING)
		value.text = span_between(start, json->at);
	return value;
}

struct json_value json_read_value(struct json *json)
{
	return read_value(json, 0);
}

struct json_value json_find(struct json_value object, struct span path)
{
	struct json json = json_scan(object.text);
	struct span name;

	if (object.type != JSON_OBJECT || !json_enter_object(&json))
		return (struct json_value){ 0 };
	while (json_next_member(&json, &name)) {
		struct json_value value = json_read_value(&json);

		if (span_equal(name, path))
			return value;
		if (name.len < path.len && path.at[name.len] == '.' &&
		    !memcmp(name.at, path.at, name.len))
			return json_find(value, span_skip(path, name.len + 1));
	}
	return (struct json_value){ 0 };
}

bool json_number(struct json_value value, number *out)
{
	return number_parse(value.text, out);
}

/* Reads \uXXXX. */
static bool read_code_unit(struct span text, char32_t *out)
{
	char digits[5] = { 0 };

	if (text.len < 6 || !span_starts_with(text, "\\u"))
		return false;
	for (int i = 0; i < 4; i++) {
		digits[i] = text.at[2 + i];
		if (!isxdigit((unsigned char)digits[i]))
			return false;
	}
	*out = (char32_t)strtoul(digits, NULL, 16);
	return true;
}

/* Adds what the escape at the start of `text` stands for. Returns its length; 0 if it is none. */
static size_t unescape(struct span text, struct strbuf *out)
{
	static const char escapes[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
	const char *simple = text.len > 1 ? memchr(escapes, text.at[1], sizeof(escapes) - 1) : NULL;
	char bytes[MB_LEN_MAX];
	mbstate_t state = { 0 };
	char32_t c, low;
	size_t len = 6;

	if (simple) {
		strbuf_addch(out, meanings[simple - escapes]);
		return 2;
	}
	if (!read_code_unit(text, &c) || !c)
		return 0;
	if (c >> 10 == 0xd800 >> 10 && read_code_unit(span_skip(text, len), &low) &&
	    low >> 10 == 0xdc00 >> 10) {
		c = 0x10000 + ((c & 0x3ff) << 10) + (low & 0x3ff);
		len += 6;
	}
	size_t nr_bytes = c32rtomb(bytes, c, &state);

	if (nr_bytes > sizeof(bytes))
		return 0;
	strbuf_add(out, (struct span){ bytes, nr_bytes });
	return len;
}

struct span json_text(struct json_value value, struct strbuf *scratch)
{
	struct span rest = value.text;

	if (value.type != JSON_STRING || !memchr(rest.at, '\\', rest.len))
		return rest;
	strbuf_reset(scratch);
	while (rest.len) {
		size_t len = rest.at[0] == '\\' ? unescape(rest, scratch) : 0;

		if (!len)
			strbuf_addch(scratch, rest.at[len++]);
		rest = span_skip(rest, len);
	}
	return strbuf_span(scratch);
}
