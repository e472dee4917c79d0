/*
 * Takes fields off bytes that may be unaligned or too few. Past the end everything reads as zero
 * or empty, so a parser checks `overrun` once, when it is done.
 */
#ifndef UTIL_IO_CURSOR_H
#define UTIL_IO_CURSOR_H

#include "util/base/span.h"

#include <stdint.h>

struct cursor {
	struct span rest;
	bool overrun;
};

static inline struct span take_bytes(struct cursor *cursor, uint64_t len)
{
	struct span taken = { cursor->rest.at, len };

	if (len > cursor->rest.len) {
		*cursor = (struct cursor){ .rest.at = cursor->rest.at, .overrun = true };
		return cursor->rest;
	}
	cursor->rest = span_skip(cursor->rest, len);
	return taken;
}

static inline struct span take_array(struct cursor *cursor, uint64_t count, size_t size)
{
	uint64_t len;

	return take_bytes(cursor, __builtin_mul_overflow(count, size, &len) ? UINT64_MAX : len);
}

static inline void take_into(struct cursor *cursor, void *out, size_t size)
{
	struct span bytes = take_bytes(cursor, size);

	if (bytes.len)
		memcpy(out, bytes.at, size);
	else
		memset(out, 0, size);
}

static inline uint64_t take_u64(struct cursor *cursor)
{
	uint64_t value;

	take_into(cursor, &value, sizeof(value));
	return value;
}

static inline uint32_t take_u32(struct cursor *cursor)
{
	uint32_t value;

	take_into(cursor, &value, sizeof(value));
	return value;
}

/* The text in the next `len` bytes, up to its NUL padding. */
static inline struct span take_text(struct cursor *cursor, uint64_t len)
{
	struct span text = take_bytes(cursor, len);

	if (text.len)
		text.len = strnlen(text.at, text.len);
	return text;
}

static inline struct span take_last_text(struct cursor *cursor)
{
	return take_text(cursor, cursor->rest.len);
}

#endif
