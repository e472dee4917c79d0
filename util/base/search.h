/* Binary search in an ARRAY of structs that is sorted by one member. */
#ifndef UTIL_BASE_SEARCH_H
#define UTIL_BASE_SEARCH_H

#include <stddef.h>

/* The index of the first item whose `member` is above `value`; the array's length if none is. */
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
