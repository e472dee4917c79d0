/* Which rows are functions whose machine code changed. */
#ifndef UTIL_CAUSE_CHANGES_H
#define UTIL_CAUSE_CHANGES_H

#include "util/compare/build.h"

/* As comparison_build(), and it also fills the `changes` of the comparison's keys. */
int comparison_build_with_changes(struct comparison *comparison,
				  const struct comparison_options *options, struct error *err);

#endif
