/* Sides that were read with a longer key than the report has, and what can be made of them. */
#ifndef UTIL_HIST_PROJECT_H
#define UTIL_HIST_PROJECT_H

#include "util/hist/side.h"

/* Adds a copy of each side to `out`, with only the first `nr_fields` of each key. */
void project_sides(side_list *out, const side_list *sides, size_t nr_fields);

/*
 * Fills an empty `out` with a side for each value of the key's last field, which is at `place`,
 * in natural order. Each run of `whole` that has the value gives that side a run.
 */
void split_side(side_list *out, const struct side *whole, size_t place);

#endif
