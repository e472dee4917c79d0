/* Which rows are functions whose machine code changed. */
#ifndef UTIL_CAUSE_CHANGES_H
#define UTIL_CAUSE_CHANGES_H

#include "util/compare/comparison.h"

/* Fills the `changes` of its keys. Its sides must still have their runs, which know the binaries.
 */
void find_changes(struct comparison *comparison);

#endif
