/*
 * A timeline says when an amount came about, in constant space. Its buckets lie on a grid whose
 * width is a power of two, and doubles until all fits, so timelines of one clock merge without
 * loss. Times are in nanoseconds. NULL is an empty timeline, and free() frees one.
 */
#ifndef UTIL_STATS_TIMELINE_H
#define UTIL_STATS_TIMELINE_H

#include "util/base/number.h"

#define TIMELINE_BUCKETS 256

/* Every time is closer to 0 than this, so that the difference of two times fits in 64 bits. */
#define TIMELINE_LIMIT ((int64_t)1 << 62)

struct timeline {
	number origin;	     /* the time of the grid's 0 */
	int64_t first, last; /* the nanoseconds of the grid between which all of it lies */
	int log_width;
	double amounts[TIMELINE_BUCKETS]; /* from the bucket that holds `first` */
};

/* Spreads an amount evenly over a time. Returns false, and adds nothing, beyond the limit. */
bool timeline_add(struct timeline **timeline, number start, number duration, double amount);

/* If their origins differ, each bucket of `from` is spread over those that it meets. */
void timeline_merge(struct timeline **into, const struct timeline *from);

size_t timeline_nr_buckets(const struct timeline *timeline);

/* The time at which the timeline ends; 0 if it is empty. */
number timeline_end(const struct timeline *timeline);

/*
 * Divides the amounts among `nr` intervals of length `step`, starting at time 0. The first and the
 * last interval also take whatever lies outside them.
 */
void timeline_sample(const struct timeline *timeline, number step, double *out, size_t nr);

#endif
