/* Pairs source lines that have moved, by giving the variants' lines the names of the baseline's. */
#ifndef UTIL_CAUSE_LINES_H
#define UTIL_CAUSE_LINES_H

#include "util/hist/project.h"

/*
 * Rewrites FIELD_SRCLINE in the runs of each variant, which were read with addresses. A line that
 * the baseline lacks gets " (new)" after its own name. All sides get new runs, in `store`.
 */
void lines_follow_baseline(side_list *sides, const struct key_layout *layout, struct store *store);

#endif
