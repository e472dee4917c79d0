#include "ui/export/json-writer.h"

#include "util/base/text.h"

#include <math.h>

static void write_quoted(struct json_writer *writer, const char *text)
{
	struct span rest = span_of(text);
	FILE *out = writer->out;

	putc('"', out);
	while (rest.len) {
		wchar_t c = 0;
		size_t len = text_decode(rest, &c);

		if (!len)
			fprintf(out, "\\\\x%02x", (unsigned char)rest.at[len++]);
		else if (c == '"' || c == '\\')
			fprintf(out, "\\%c", (char)c);
		else if ((c <= 0xffff && !text_is_printable(c)) ||
			 (c == '<' && writer->within_html))
			fprintf(out, "\\u%04x", (unsigned)c);
		else
			fwrite_unlocked(rest.at, 1, len, out);
		rest = span_skip(rest, len);
	}
	putc('"', out);
}

static void begin_value(struct json_writer *writer, const char *name)
{
	if (writer->needs_comma)
		putc(',', writer->out);
	if (writer->needs_comma || writer->needs_newline)
		putc(writer->needs_newline ? '\n' : ' ', writer->out);
	if (name) {
		write_quoted(writer, name);
		fputs(": ", writer->out);
	}
	writer->needs_comma = true;
	writer->needs_newline = false;
}

void json_begin(struct json_writer *writer, const char *name, char bracket)
{
	begin_value(writer, name);
	putc(bracket, writer->out);
	writer->needs_comma = false;
}

void json_end(struct json_writer *writer, char bracket)
{
	putc(bracket, writer->out);
	writer->needs_comma = true;
}

void json_write_string(struct json_writer *writer, const char *name, const char *text)
{
	begin_value(writer, name);
	if (text)
		write_quoted(writer, text);
	else
		fputs("null", writer->out);
}

void json_write_number(struct json_writer *writer, const char *name, number value)
{
	strbuf_reset(&writer->scratch);
	if (isfinite(value))
		number_format_exact(&writer->scratch, value);
	begin_value(writer, name);
	fputs(writer->scratch.len ? writer->scratch.at : "null", writer->out);
}

void json_write_boolean(struct json_writer *writer, const char *name, bool value)
{
	begin_value(writer, name);
	fputs(value ? "true" : "false", writer->out);
}

void json_break_line(struct json_writer *writer)
{
	writer->needs_newline = true;
}

void json_finish(struct json_writer *writer)
{
	putc('\n', writer->out);
	strbuf_release(&writer->scratch);
}
