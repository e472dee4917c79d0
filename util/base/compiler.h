/* Small macros that every layer uses. */
#ifndef UTIL_BASE_COMPILER_H
#define UTIL_BASE_COMPILER_H

#include <sys/param.h> /* MIN, MAX */

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* -1, 0 or 1 as a is below, equal to or above b. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define CACHE_LINE 64 /* bytes */

/* 2^64 divided by the golden ratio. Multiplying by it gives a hash whose top bits are the best. */
#define GOLDEN_RATIO 0x9e3779b97f4a7c15

#endif
