#include "util/base/strbuf.h"

#include "util/base/alloc.h"
#include "util/base/array.h"

#include <stdio.h>

static void reserve(struct strbuf *buf, size_t more)
{
	if (!buf->at || buf->len + more >= buf->cap)
		buf->at = array_grow(buf->at, &buf->cap, buf->len + more + 1, 1);
}

void strbuf_add(struct strbuf *buf, struct span text)
{
	reserve(buf, text.len);
	if (text.len)
		memcpy(buf->at + buf->len, text.at, text.len);
	strbuf_truncate(buf, buf->len + text.len);
}

void strbuf_addstr(struct strbuf *buf, const char *text)
{
	strbuf_add(buf, span_of(text));
}

void strbuf_addch(struct strbuf *buf, char c)
{
	strbuf_add(buf, (struct span){ &c, 1 });
}

void strbuf_vaddf(struct strbuf *buf, const char *format, va_list arguments)
{
	va_list again;

	va_copy(again, arguments);
	reserve(buf, 32);
	int len = vsnprintf(buf->at + buf->len, buf->cap - buf->len, format, arguments);

	if (len < 0)
		out_of_memory();
	if ((size_t)len >= buf->cap - buf->len) {
		reserve(buf, (size_t)len);
		vsnprintf(buf->at + buf->len, buf->cap - buf->len, format, again);
	}
	va_end(again);
	buf->len += (size_t)len;
}

void strbuf_addf(struct strbuf *buf, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	strbuf_vaddf(buf, format, arguments);
	va_end(arguments);
}

void strbuf_repeat(struct strbuf *buf, const char *text, long times)
{
	struct span once = span_of(text);

	for (long i = 0; i < times; i++)
		strbuf_add(buf, once);
}

void strbuf_add_item(struct strbuf *buf, const char *item)
{
	if (buf->len)
		strbuf_addstr(buf, ", ");
	strbuf_addstr(buf, item);
}

void strbuf_truncate(struct strbuf *buf, size_t len)
{
	buf->len = len;
	if (buf->at)
		buf->at[len] = '\0';
}

char *strbuf_detach(struct strbuf *buf)
{
	char *text = buf->at ? buf->at : must_strdup("");

	*buf = (struct strbuf){ 0 };
	return text;
}

void strbuf_release(struct strbuf *buf)
{
	free(buf->at);
	*buf = (struct strbuf){ 0 };
}
