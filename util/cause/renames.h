/*
 * Finds the functions that were renamed. A false pair is worse than none, so doubtful cases stay
 * unpaired.
 */
#ifndef UTIL_CAUSE_RENAMES_H
#define UTIL_CAUSE_RENAMES_H

#include "util/compare/build.h"

/* As comparison_tabulate(), but both names of a renamed function share one row. */
int tabulate_with_renames(struct comparison *comparison, const struct comparison_options *options,
			  struct error *err);

#endif
