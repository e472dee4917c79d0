/*
 * The measured points of llvm-exegesis, in the order of their files. Rows are made only once all
 * files are read, since a point's cluster and run depend on the others. Until then the points are
 * the profile's draft.
 */
#ifndef UTIL_INPUT_FORMAT_EXEGESIS_POINTS_H
#define UTIL_INPUT_FORMAT_EXEGESIS_POINTS_H

#include "util/input/profile.h"

struct measurement {
	size_t metric; /* an index in `metrics` */
	number value;
};

struct point {
	const char *mode, *opcode, *config;
	uint32_t identity; /* an id for those three together, by which points are matched */
	ARRAY(struct measurement) measurements;
};

struct points {
	ARRAY(struct point) list;
	ARRAY(struct metric) metrics;
	struct dict texts, identities;
	struct arena metric_names;
};

/* The profile's points, which are added if it has none. */
struct points *points_of(struct profile *profile);

/* Adds a point with the mode, opcode and config of `like`, and no measurement yet. */
void points_add(struct points *points, const struct point *like);

/* Adds a measurement to the last point. */
void points_measure(struct points *points, const struct metric *metric, number value);

/* The identity that `points` uses for a point of any input. NO_ID if it has no such point. */
uint32_t points_find_identity(const struct points *points, const struct point *like);

/* NAN if the point lacks this measurement, and the mean if it has several. */
number point_value(const struct point *point, size_t metric);

#endif
