/*
 * An accumulator summarises any number of values in constant space. Accumulators merge, so threads,
 * files and runs all combine in the same way; for integer values the result is exact, whatever the
 * order. A zeroed accumulator is empty.
 *
 * Some inputs give each value, and others only a sum or the extremes. A statistic is available only
 * if every value that went in supports it, and is NAN otherwise.
 */
#ifndef UTIL_STATS_ACCUM_H
#define UTIL_STATS_ACCUM_H

#include "util/base/number.h"
#include "util/stats/sketch.h"
#include "util/stats/slowest.h"
#include "util/stats/timeline.h"

/* 39 hours in nanoseconds. 2^34 squares of this size fit in 128 bits. */
#define ACCUM_WHOLE_LIMIT ((int64_t)1 << 47)

/*
 * Most entries of a large table hold a weight or a single value, and those fit in the accumulator
 * itself. A few values are kept in a list, and more in a detail. Copies share these until one of
 * them changes, so an accumulator and its copies belong to one thread at a time.
 */
struct accum {
	uint64_t count;
	uintptr_t content; /* private */
};

struct accum_detail {
	uint64_t nr_sharers; /* other accumulators that have it too */
	uint64_t nr_bounded; /* of count, the values that min and max cover */
	number rest;	     /* the sum without `whole.sum`, which is kept apart to stay exact */
	double min, max;

	/* The spread of the values that were seen one by one. */
	struct {
		uint64_t count;
		__int128 sum;
		unsigned __int128 squares;
	} whole;
	struct moments {
		uint64_t count;
		double mean;
		double m2; /* the sum of squared deviations from the mean */
	} real;
	struct sketch sketch;

	/* When a trace's values came about. These are NULL unless a request asks for them. */
	struct timeline *timeline;
	struct slowest *slowest;
};

/* Gives the accumulator a detail that it does not share, which the caller may change. */
struct accum_detail *accum_detail(struct accum *accum);

/* Gives up a detail that was filled by hand, if the accumulator can do without it. */
void accum_shrink(struct accum *accum);

/*
 * The accumulator's detail, for reading. If it has none, a detail is made in `spare`, which the
 * caller releases.
 */
const struct accum_detail *accum_inspect(const struct accum *accum, struct accum *spare);

static inline bool accum_is_empty(const struct accum *accum)
{
	return !accum->count && !accum->content;
}

/* One value. It supports every statistic; quantiles only if `sketched`. */
void accum_add(struct accum *accum, number value, bool sketched);

/* The same for one or more values, each of a size below ACCUM_WHOLE_LIMIT. */
void accum_add_wholes(struct accum *accum, const int64_t *values, size_t nr, bool sketched);

/* `count` values of which the sum and the extremes are known: no spread, no quantiles. */
void accum_add_bounded(struct accum *accum, uint64_t count, number sum, double min, double max);

/* The weight of `count` samples, which are not measurements of anything one by one. */
void accum_add_weight(struct accum *accum, uint64_t count, number weight);

void accum_merge(struct accum *into, const struct accum *from);

/* Adds `time`, in nanoseconds, to all the times in the accumulator. */
void accum_shift(struct accum *accum, number time);

/* Does the accumulator hold only whole numbers, which give the same result in any order? */
bool accum_is_exact(const struct accum *accum);

const struct timeline *accum_timeline(const struct accum *accum);
const struct slowest *accum_slowest(const struct accum *accum);

number accum_sum(const struct accum *accum);
number accum_mean(const struct accum *accum);
number accum_min(const struct accum *accum);
number accum_max(const struct accum *accum);

/* With n - 1 in the denominator, so it needs two values. */
number accum_stdev(const struct accum *accum);

/* For q from 0 to 1: within 1%, and never outside min and max. */
number accum_quantile(const struct accum *accum, double q);

void accum_release(struct accum *accum);

#endif
