/* Which rows are functions whose machine code changed. */
#ifndef UTIL_CAUSE_CHANGES_H
#define UTIL_CAUSE_CHANGES_H

#include "util/compare/comparison.h"

/*
 * Fills the `changes` of the comparison's keys. The sides must still hold their runs, because the
 * runs know the binaries.
 */
void find_changes(struct comparison *comparison);

#endif
