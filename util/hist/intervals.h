/*
 * A union of intervals of time, which are added in any order. It takes 16 bytes for each stretch
 * without a gap, and up to as much again for intervals not yet joined. A zeroed union is empty.
 */
#ifndef UTIL_HIST_INTERVALS_H
#define UTIL_HIST_INTERVALS_H

#include "util/base/array.h"
#include "util/base/number.h"

struct time_interval {
	int64_t start, end;
};

struct intervals {
	ARRAY(struct time_interval) list;
	size_t nr_settled; /* this many at the start of `list` are in order and do not overlap */
};

void intervals_add(struct intervals *set, struct time_interval interval);
void intervals_merge(struct intervals *into, const struct intervals *from);

/* Joins all that was added. The measures below need that done. */
void intervals_settle(struct intervals *set);

number intervals_length(const struct intervals *set);

/* From the first start to the last end, gaps included. */
number intervals_extent(const struct intervals *set);

/* The length of what lies in both. */
number intervals_overlap(const struct intervals *a, const struct intervals *b);

void intervals_release(struct intervals *set);

#endif
