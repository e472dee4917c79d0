/*
 * A DDSketch: counts of values in bins of geometrically growing size, from which any quantile
 * follows to within 1% of its value. Sketches merge without loss. A zeroed sketch is empty.
 */
#ifndef UTIL_STATS_SKETCH_H
#define UTIL_STATS_SKETCH_H

#include "util/base/array.h"

#include <stdint.h>

struct sketch_bin {
	int32_t index; /* ascends with the value; 0 holds zeros */
	uint64_t count;
};

struct sketch {
	ARRAY(struct sketch_bin) bins; /* by index; some may be empty */
	uint64_t count;
};

void sketch_add(struct sketch *sketch, double value);
void sketch_add_wholes(struct sketch *sketch, const int64_t *values, size_t nr);
void sketch_merge(struct sketch *into, const struct sketch *from);

/* Estimates the least value with a share `q` of all values at or below it. Needs a value. */
double sketch_quantile(const struct sketch *sketch, double q);

/* The value that stands for all those in a bin. */
double sketch_bin_value(const struct sketch_bin *bin);

void sketch_release(struct sketch *sketch);

#endif
