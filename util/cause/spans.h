/* Finds the spans of a trace that hold its added time, and where and when they ran. */
#ifndef UTIL_CAUSE_SPANS_H
#define UTIL_CAUSE_SPANS_H

#include "util/compare/build.h"

/*
 * The runs' key must have `cat` and `name`. If it also has any of these fields, they say where a
 * cause happened.
 */
#define SPAN_PLACE_FIELDS                                                         \
	(FIELD_BIT(FIELD_RANK) | FIELD_BIT(FIELD_HOST) | FIELD_BIT(FIELD_PHASE) | \
	 FIELD_BIT(FIELD_FILE))

/* Fills the causes of the table's comparison. `runs` are its sides again, with their stacks. */
int spans_explain(const struct table *table, struct side_pair pair, const side_list *runs,
		  const struct key_layout *layout, struct error *err);

/*
 * In the table of durations, folds the spans around a cause into the cause's row, if they only
 * repeat its change.
 */
void spans_fold_paths(struct comparison *comparison);

#endif
