/* DBSCAN: clusters of points that lie densely together, by Euclidean distance. */
#ifndef UTIL_STATS_DBSCAN_H
#define UTIL_STATS_DBSCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DBSCAN_NOISE SIZE_MAX

struct vectors {
	double *values; /* one point after another */
	size_t nr_points;
	size_t nr_dimensions;
};

static inline double *vector_at(const struct vectors *vectors, size_t point)
{
	return vectors->values + point * vectors->nr_dimensions;
}

bool vectors_within(const double *a, const double *b, size_t nr_dimensions, double distance);

/*
 * Gives each point its cluster or DBSCAN_NOISE, and returns the number of clusters. They are
 * numbered by their first core point: one with `min_points`, itself included, within `epsilon`.
 * The time is quadratic in the number of points.
 */
size_t dbscan(const struct vectors *vectors, double epsilon, size_t min_points, size_t *clusters);

#endif
