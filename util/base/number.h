/* The type of every measured or computed quantity, and its text form. */
#ifndef UTIL_BASE_NUMBER_H
#define UTIL_BASE_NUMBER_H

#include "util/base/strbuf.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

/* Wide enough that any 64-bit integer is exact, so that no code needs an integer twin. */
typedef long double number;
_Static_assert(LDBL_MANT_DIG >= 64, "long double must hold a 64-bit integer");

/* Is it an integer, and small enough to be known exactly? */
static inline bool number_is_whole(number value)
{
	double near = (double)value;

	/* Rounding a long double is slow, and few values need it. */
	if (fabs(near) < 0x1p53)
		return (double)(int64_t)near == value;
	return fabsl(value) < 0x1p64L && value == rintl(value);
}

/* Reads the whole of `text` as a decimal number, like 12, -0.5 or 3e9, below 1e100 in size. */
bool number_parse(struct span text, number *out);

/* The same for a whole number of 0 or more. */
bool number_parse_size(struct span text, size_t *out);

/* Adds all the digits of an integer, or the shortest text that reads back as the same double. */
void number_format_exact(struct strbuf *out, number value);

/* Adds an integer with thousands separators. */
void number_format_grouped(struct strbuf *out, number whole);

/* Adds "1 call" or "1,024 calls". */
void number_format_count(struct strbuf *out, uint64_t count, const char *noun);

#endif
