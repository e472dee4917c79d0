/*
 * Writes JSON as it goes, so that a million rows need no document in memory and 64-bit integers
 * keep every digit. In each call `name` is the member's name, or NULL within an array.
 */
#ifndef UI_EXPORT_JSON_WRITER_H
#define UI_EXPORT_JSON_WRITER_H

#include "util/base/number.h"

#include <stdio.h>

struct json_writer {
	FILE *out;
	bool within_html; /* so no string may hold a '<' */
	bool needs_comma;
	bool needs_newline;
	struct strbuf scratch;
};

/* `bracket` is '{' or '[', and then '}' or ']'. */
void json_begin(struct json_writer *writer, const char *name, char bracket);
void json_end(struct json_writer *writer, char bracket);

/* Bytes that are not UTF-8 are written as the text \xNN. NULL is null. */
void json_write_string(struct json_writer *writer, const char *name, const char *text);

/* One that is not finite is null. */
void json_write_number(struct json_writer *writer, const char *name, number value);

void json_write_boolean(struct json_writer *writer, const char *name, bool value);

/* Starts the next value on a line of its own. */
void json_break_line(struct json_writer *writer);

/* Ends the last line. */
void json_finish(struct json_writer *writer);

#endif
