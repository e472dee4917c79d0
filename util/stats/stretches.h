/*
 * Divides a sequence of logarithms into stretches, with a step between each and the next. It is
 * binary segmentation with a permutation test, whose seed is fixed. A lone outlier is no step.
 */
#ifndef UTIL_STATS_STRETCHES_H
#define UTIL_STATS_STRETCHES_H

#include "util/base/array.h"

#include <stdbool.h>

#define SHORTEST_STRETCH 2

struct stretch {
	size_t first, end;
	double mean;
	double slope;	/* for each place; 0 unless it drifts */
	double p;	/* of the step that starts it, allowing for all places where one could be */
	double drift_p; /* of its slope */
};

typedef ARRAY(struct stretch) stretch_list;

struct step_rules {
	double alpha;
	double least_step;
};

/* Takes one value or more. The caller releases the list. */
stretch_list find_stretches(const double *values, size_t nr, struct step_rules rules);

/* What the stretch leads one to expect at a place. */
double stretch_level(const struct stretch *stretch, size_t place);

/*
 * The p-value of `next` as the value that follows the stretches: the chance of a value at least as
 * far from the level of the last stretch.
 */
double stretches_next_p(const stretch_list *stretches, const double *values, double next);

typedef ARRAY(double) level_list;

/* A copy in which each lone outlier has the value of a neighbour. The caller releases it. */
level_list without_outliers(const double *values, size_t nr);

#endif
