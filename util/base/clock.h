#ifndef UTIL_BASE_CLOCK_H
#define UTIL_BASE_CLOCK_H

#include <time.h>

/* From some moment in the past, for measuring how long things take. */
static inline double clock_seconds(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

#endif
