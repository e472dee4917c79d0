/* A census counts things that are named by one or two interned strings, on each side. */
#ifndef UTIL_PAIR_CENSUS_H
#define UTIL_PAIR_CENSUS_H

#include "util/base/array.h"
#include "util/base/dict.h"

struct tally {
	double count;
	const char *last; /* what tally_distinct() counted last */
};

/* With only `nr_sides` set, it is empty. */
struct census {
	struct dict things;
	size_t nr_sides;
	ARRAY(struct tally) tallies; /* nr_sides for each thing */
};

/* The tallies of all sides. They hold until the next call. */
struct tally *census_of(struct census *census, const char *first, const char *second);

/*
 * Counts `member`, unless it is the same as the last one counted. That is enough to tell one
 * distinct member from several.
 */
void tally_distinct(struct tally *tally, const char *member);

void census_release(struct census *census);

#endif
