/* Reads decimal digits eight at a time, each in a byte of one word, and with few branches. */
#ifndef UTIL_BASE_DIGITS_H
#define UTIL_BASE_DIGITS_H

#include "util/base/span.h"

#include <endian.h>
#include <stdint.h>

#define MOST_DIGITS 19 /* this many digits always fit in 64 bits */

/* Parses the first `count` of the eight bytes at `at`. False if they are not all digits. */
static inline bool digits_parse_word(const char *at, size_t count, uint64_t *out)
{
	const uint64_t ones = 0x0101010101010101;
	uint64_t word;

	memcpy(&word, at, sizeof(word));
	word = (le64toh(word) ^ '0' * ones) << 8 * (8 - count);
	if ((word | (word + 6 * ones)) & 0xf0 * ones)
		return false;
	word = word * (1 + (10 << 8)) >> 8 & 0x00ff00ff00ff00ff;
	word = word * (1 + (100 << 16)) >> 16 & 0x0000ffff0000ffff;
	*out = word * (1 + (10000ULL << 32)) >> 32;
	return true;
}

/* Takes 1 to MOST_DIGITS digits and nothing else. It may read 7 bytes past `text`. */
static inline bool digits_parse_padded(struct span text, uint64_t *out)
{
	size_t done = (text.len - 1) % 8 + 1;
	uint64_t eight;

	if (text.len - 1 < 8)
		return digits_parse_word(text.at, text.len, out);
	if (text.len - 1 >= MOST_DIGITS || !digits_parse_word(text.at, done, out))
		return false;
	for (; done < text.len; done += 8) {
		if (!digits_parse_word(text.at + done, 8, &eight))
			return false;
		*out = *out * 100000000 + eight;
	}
	return true;
}

/* The same with up to three decimals, as a number of thousandths. */
static inline bool digits_parse_thousandths(struct span text, uint64_t *out)
{
	static const uint64_t worth_of_last[] = { 0, 100, 10, 1 };
	size_t nr_decimals = 3;
	uint64_t decimals = 0;

	while (nr_decimals &&
	       (nr_decimals >= text.len || text.at[text.len - 1 - nr_decimals] != '.'))
		nr_decimals--;
	if (nr_decimals && !digits_parse_word(span_end(text) - nr_decimals, nr_decimals, &decimals))
		return false;
	text.len -= nr_decimals ? nr_decimals + 1 : 0;
	if (text.len > MOST_DIGITS - 3 || !digits_parse_padded(text, out))
		return false;
	*out = *out * 1000 + decimals * worth_of_last[nr_decimals];
	return true;
}

#endif
