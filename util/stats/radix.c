#include "util/stats/radix.h"

#include "util/base/alloc.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

enum {
	DIGIT_BITS = 8,
	NR_DIGITS = 1 << DIGIT_BITS,
	FEW = 48, /* for fewer items, counting the digits costs more than it saves */
};

uint64_t radix_key(double value)
{
	uint64_t bits;

	value += 0.0; /* turns -0 into 0 */
	memcpy(&bits, &value, sizeof(bits));
	return value < 0 ? ~bits : bits | 1ULL << 63;
}

static void insertion_sort(struct keyed *items, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		struct keyed item = items[i];
		size_t at = i;

		for (; at && items[at - 1].key > item.key; at--)
			items[at] = items[at - 1];
		items[at] = item;
	}
}

/* Sorts by the highest digit in which the keys differ, and then each digit's items by the rest. */
static void sort_by_digits(struct keyed *items, size_t count, struct keyed *spare)
{
	uint64_t differing = 0;

	if (count < FEW) {
		insertion_sort(items, count);
		return;
	}
	for (size_t i = 1; i < count; i++)
		differing |= items[i].key ^ items[0].key;
	if (!differing)
		return;

	int width = 64 - __builtin_clzll(differing);
	int shift = width > DIGIT_BITS ? width - DIGIT_BITS : 0;
	size_t next[NR_DIGITS + 1] = { 0 };

	for (size_t i = 0; i < count; i++)
		next[(items[i].key >> shift) % NR_DIGITS + 1]++;
	for (size_t digit = 1; digit < NR_DIGITS; digit++)
		next[digit] += next[digit - 1];
	for (size_t i = 0; i < count; i++)
		spare[next[(items[i].key >> shift) % NR_DIGITS]++] = items[i];
	memcpy(items, spare, count * sizeof(*items));
	for (size_t digit = 0, first = 0; digit < NR_DIGITS; first = next[digit++])
		sort_by_digits(items + first, next[digit] - first, spare);
}

void radix_sort(struct keyed *items, size_t count)
{
	struct keyed *spare = count < FEW ? NULL : must_calloc(count, sizeof(*spare));

	sort_by_digits(items, count, spare);
	free(spare);
}

/* The next eight bytes of a string, with zeros after its end. */
static uint64_t word_at(const char *text)
{
	size_t len = strnlen(text, sizeof(uint64_t));
	uint64_t word = 0;

	memcpy(&word, text, len);
	return be64toh(word);
}

/* The strings agree in their first `depth` bytes, and `nr_smaller` others come before them. */
static void sort_tails(struct keyed *items, size_t count, size_t depth, size_t nr_smaller)
{
	do {
		for (size_t i = 0; i < count; i++)
			items[i].key = word_at((const char *)items[i].item + depth);
		radix_sort(items, count);
		depth += sizeof(items->key);
	} while (items[0].key == items[count - 1].key && items[0].key % 256);

	for (size_t first = 0, end; first < count; first = end) {
		for (end = first + 1; end < count && items[end].key == items[first].key;)
			end++;
		if (end - first > 1 && items[first].key % 256)
			sort_tails(items + first, end - first, depth, nr_smaller + first);
		else
			for (size_t i = first; i < end; i++)
				items[i].key = nr_smaller + first;
	}
}

void radix_sort_strings(struct keyed *items, size_t count)
{
	if (count)
		sort_tails(items, count, 0, 0);
}
