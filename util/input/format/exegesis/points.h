/*
 * The measured points of llvm-exegesis, in the order of their files. Rows are made only once all
 * files are read, since a point's cluster and run depend on the others. Until then the points are
 * kept in the sink's hist, each under a key of its own, with a series for each measurement.
 */
#ifndef UTIL_INPUT_FORMAT_EXEGESIS_POINTS_H
#define UTIL_INPUT_FORMAT_EXEGESIS_POINTS_H

#include "util/input/sink.h"

struct point {
	const char *mode, *opcode, *config;
	struct span identity; /* those three together: what points are matched on */
};

/* Returns its key. `line` is where it starts in the sink's file. */
uint32_t points_add(struct sink *sink, const struct point *point, uint64_t line);

static inline uint32_t points_count(const struct hist *points)
{
	return dict_size(&points->keys);
}

struct point points_at(const struct hist *points, uint32_t key);

/* NAN if the point lacks this measurement. */
number point_value(const struct series *series, uint32_t key);

#endif
