/* Follows the time that a trace added down to the spans that hold it, and to where and when. */
#ifndef UTIL_CAUSE_SPANS_H
#define UTIL_CAUSE_SPANS_H

#include "util/compare/build.h"

/* The runs' key needs `cat` and `name`, and a cause is placed by those of these that it has. */
#define SPAN_PLACE_FIELDS (FIELD_BIT(FIELD_RANK) | FIELD_BIT(FIELD_PHASE) | FIELD_BIT(FIELD_FILE))

/* Fills the causes of the table's comparison. `runs` are its sides again, with their stacks. */
int spans_explain(const struct table *table, struct side_pair pair, const side_list *runs,
		  const struct key_layout *layout, struct error *err);

/* In the table of durations, puts the spans that only repeat a cause behind its row. */
void spans_fold_paths(struct comparison *comparison);

#endif
