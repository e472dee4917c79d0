/* Finds the functions that were split, merged, inlined or outlined. */
#ifndef UTIL_CAUSE_FAMILIES_H
#define UTIL_CAUSE_FAMILIES_H

#include "util/compare/comparison.h"

/*
 * Adds the families and their net rows, if there are two sides and a row is a whole function. The
 * sides must still hold their runs.
 */
void find_families(struct comparison *comparison);

#endif
