/*
 * The slowest of any number of calls, in space for twice as many as are wanted. Which calls those
 * are does not depend on the order in which they come, or in which lists merge. NULL is empty.
 */
#ifndef UTIL_STATS_SLOWEST_H
#define UTIL_STATS_SLOWEST_H

#include "util/base/array.h"
#include "util/base/number.h"

struct single_call {
	number start, duration; /* in nanoseconds; the start may be NAN */
	number bytes;		/* or NAN */
	const char *rank, *file;
	const void *source; /* only tells which calls are of one trace file */
};

struct call_list {
	ARRAY(struct single_call) calls; /* they own their strings */
	number too_short;		 /* a call below this cannot be among the slowest */
};

struct slowest {
	size_t nr_wanted;
	struct call_list innermost, enclosing; /* each has the slowest of its kind, in no order */
};

/* Copies the call, if it may be among the slowest. */
void slowest_add(struct slowest **slowest, size_t nr_wanted, const struct single_call *call,
		 bool encloses);
void slowest_merge(struct slowest **into, const struct slowest *from);
void slowest_shift(struct slowest *slowest, number time);
void slowest_free(struct slowest *slowest);

/* Orders calls from the slowest, and equally slow ones from the earliest. */
int single_call_compare(const struct single_call *a, const struct single_call *b);

#endif
