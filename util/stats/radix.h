/* Sorts by a 64-bit key in linear time, which is several times faster than qsort() on many items.
 */
#ifndef UTIL_STATS_RADIX_H
#define UTIL_STATS_RADIX_H

#include <stddef.h>
#include <stdint.h>

struct keyed {
	uint64_t key;
	void *item;
};

/* A key that is ordered as the numbers are. Both zeros have the same key. Do not pass NAN. */
uint64_t radix_key(double value);

/* The smallest key comes first, and items with equal keys keep their order. */
void radix_sort(struct keyed *items, size_t count);

/* Each item is a string. Sorts them as strcmp() would, and sets each key to how many are smaller.
 */
void radix_sort_strings(struct keyed *items, size_t count);

#endif
