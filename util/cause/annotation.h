/*
 * An annotation is a comparison whose rows are the lines of one function. A sample belongs to the
 * line of the function's innermost frame on its stack, so the rows add up despite recursion.
 */
#ifndef UTIL_CAUSE_ANNOTATION_H
#define UTIL_CAUSE_ANNOTATION_H

#include "util/compare/build.h"

struct annotation_request {
	const char *name; /* as subject_find() takes it */
	const struct key_layout
		*layout;	 /* of the runs, which were read with addresses and stacks */
	struct pair_choice pair; /* needed among more than two sides */
	const rename_list *renames;
};

/* Call this instead of comparison_build(). It fills `keys` with the keys of the tables' rows. */
int annotation_build(struct comparison *comparison, struct key_set *keys,
		     const struct annotation_request *request, struct comparison_options options,
		     struct error *err);

#endif
