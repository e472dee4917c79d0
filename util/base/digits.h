/* Reads decimal digits eight at a time, each in a byte of one word, and with few branches. */
#ifndef UTIL_BASE_DIGITS_H
#define UTIL_BASE_DIGITS_H

#include "util/base/span.h"

#include <endian.h>
#include <stdint.h>

#define MOST_DIGITS 19 /* that always fit in 64 bits */

/* The first `count` of the eight bytes at `at`. */
static inline bool digits_parse_word(const char *at, size_t count, uint64_t *out)
{
	const uint64_t ones = 0x0101010101010101;
	uint64_t word;

	memcpy(&word, at, sizeof(word));
	word = (le64toh(word) ^ '0' * ones) << 8 * (8 - count);
	if ((word | (word + 6 * ones)) & 0xf0 * ones)
		return false;
	word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
	word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
	*out = (word * 10000 + (word >> 32)) & 0xffffffff;
	return true;
}

/* Takes 1 to MOST_DIGITS digits and nothing else. It may read 7 bytes past `text`. */
static inline bool digits_parse_padded(struct span text, uint64_t *out)
{
	size_t done = (text.len - 1) % 8 + 1;
	uint64_t eight;

	if (text.len - 1 >= MOST_DIGITS || !digits_parse_word(text.at, done, out))
		return false;
	for (; done < text.len; done += 8) {
		if (!digits_parse_word(text.at + done, 8, &eight))
			return false;
		*out = *out * 100000000 + eight;
	}
	return true;
}

#endif
