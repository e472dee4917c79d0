/* A growable string. A zeroed strbuf is empty and valid. */
#ifndef UTIL_BASE_STRBUF_H
#define UTIL_BASE_STRBUF_H

#include "util/base/compiler.h"
#include "util/base/span.h"

#include <stdarg.h>

struct strbuf {
	char *at; /* NULL until something is added; then it ends in NUL */
	size_t len;
	size_t cap;
};

void strbuf_add(struct strbuf *buf, struct span text);
void strbuf_addstr(struct strbuf *buf, const char *text);
void strbuf_addch(struct strbuf *buf, char c);
void strbuf_addf(struct strbuf *buf, const char *format, ...) PRINTF(2, 3);
void strbuf_vaddf(struct strbuf *buf, const char *format, va_list arguments) PRINTF(2, 0);
void strbuf_repeat(struct strbuf *buf, const char *text, long times);

/* Adds an item to a list that reads "a, b, c". */
void strbuf_add_item(struct strbuf *buf, const char *item);

void strbuf_truncate(struct strbuf *buf, size_t len);

/* Hands the string to the caller and leaves the strbuf empty. */
char *strbuf_detach(struct strbuf *buf);
void strbuf_release(struct strbuf *buf);

static inline void strbuf_reset(struct strbuf *buf)
{
	strbuf_truncate(buf, 0);
}

static inline const char *strbuf_str(const struct strbuf *buf)
{
	return buf->at ? buf->at : "";
}

static inline struct span strbuf_span(const struct strbuf *buf)
{
	return (struct span){ strbuf_str(buf), buf->len };
}

#endif
