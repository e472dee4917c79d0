/* A row's course is its value in equal intervals from the start of each run. */
#ifndef UTIL_COMPARE_COURSE_H
#define UTIL_COMPARE_COURSE_H

#include "util/compare/table.h"

/*
 * A round length in nanoseconds, such that `nr` intervals cover the longest run. 0 if the table has
 * no timelines.
 */
number course_step(struct table *table, size_t nr);

/* Fills `nr` values, which add up to the row's own. Returns the greatest. */
double row_course(const struct row *row, size_t side, double *out, size_t nr);

#endif
