/*
 * Growable arrays of any type. A zeroed array is empty. Growing moves the items, so hold
 * indexes, not pointers, across a push. The macros evaluate `array` more than once.
 */
#ifndef UTIL_BASE_ARRAY_H
#define UTIL_BASE_ARRAY_H

#include <stddef.h>
#include <stdlib.h>

#define ARRAY(type)         \
	struct {            \
		type *at;   \
		size_t nr;  \
		size_t cap; \
	}

/* Returns `items`, moved to where at least `wanted` of them fit. */
void *array_grow(void *items, size_t *cap, size_t wanted, size_t size)
	__attribute__((returns_nonnull));

/* Returns `items`, with zeroed ones added to make `wanted`. */
void *array_pad(void *items, size_t *nr, size_t *cap, size_t wanted, size_t size)
	__attribute__((returns_nonnull));

/* Returns `items`, reallocated to hold exactly `nr` of them. */
void *array_trim(void *items, size_t *cap, size_t nr, size_t size);

/* NULL if `size` is 0. */
void *array_clone(const void *items, size_t size);

/* Items that are in order already cost one pass. */
void array_sort_items(void *items, size_t nr, size_t size,
		      int (*compare)(const void *, const void *, void *), void *context);

#define array_item_size(array) sizeof(typeof(*(array)->at))

#define array_reserve(array, wanted)                                            \
	((void)((wanted) > (array)->cap &&                                      \
		((array)->at = array_grow((array)->at, &(array)->cap, (wanted), \
					  array_item_size(array)))))

#define array_push(array, ...)                              \
	({                                                  \
		typeof(*(array)->at) pushed_ = __VA_ARGS__; \
		array_reserve(array, (array)->nr + 1);      \
		(array)->at[(array)->nr++] = pushed_;       \
	})

/* Adds zeroed items until there are at least `wanted`. */
#define array_extend(array, wanted)                                                          \
	((void)((size_t)(wanted) > (array)->nr &&                                            \
		((array)->at = array_pad((array)->at, &(array)->nr, &(array)->cap, (wanted), \
					 array_item_size(array)))))

/* Points at the item with this index, and adds zeroed ones if the array is too short for it. */
#define array_slot(array, index) (array_extend(array, (size_t)(index) + 1), &(array)->at[index])

/* Adds one zeroed item and points at it. */
#define array_add(array) (array_extend(array, (array)->nr + 1), &array_last(array))

/* Gives a shallow copy of an array its own items. */
#define array_duplicate(array)                                                         \
	((array)->at = array_clone((array)->at, (array)->nr * array_item_size(array)), \
	 (void)((array)->cap = (array)->nr))

/* Frees the array's spare capacity. */
#define array_fit(array)                                                          \
	((void)((array)->at = array_trim((array)->at, &(array)->cap, (array)->nr, \
					 array_item_size(array))))

#define array_last(array) ((array)->at[(array)->nr - 1])

#define array_for_each(item, array)                                                              \
	for (typeof(*(array)->at) *item = (array)->at; item && item < (array)->at + (array)->nr; \
	     item++)

/* `compare` takes two items and `context`, as for qsort_r(). */
#define array_sort(array, compare, context) \
	array_sort_items((array)->at, (array)->nr, array_item_size(array), compare, context)

#define array_release(array) \
	(free((void *)(array)->at), (array)->at = NULL, (void)((array)->nr = (array)->cap = 0))

/* In an array sorted by `member`, the index of the first item above `value`, or else its length. */
#define array_upper_bound(array, member, value)                     \
	({                                                          \
		size_t low_ = 0, high_ = (array)->nr;               \
		while (low_ < high_) {                              \
			size_t middle_ = low_ + (high_ - low_) / 2; \
			if ((array)->at[middle_].member <= (value)) \
				low_ = middle_ + 1;                 \
			else                                        \
				high_ = middle_;                    \
		}                                                   \
		low_;                                               \
	})

#endif
