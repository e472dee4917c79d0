/* The forms in which a report can be shared. Each leaves checking ferror() to its caller. */
#ifndef UI_EXPORT_EXPORT_H
#define UI_EXPORT_EXPORT_H

#include "ui/view/view.h"
#include "util/engine/answer.h"

#include <stdio.h>

struct report {
	const struct answer *answer;
	struct table *const *tables; /* at least one */
	size_t nr_tables;
	const struct view_options *options;
	bool tables_were_named; /* so that no other may stand in for them */
	bool causes_were_asked;
};

typedef void export_fn(FILE *out, const struct report *report);

/* Each row with every registered column that has a field, unrounded. */
export_fn export_json;

/* The chosen columns, unrounded, as RFC 4180 has it. */
export_fn export_csv;

/* For a comment on a pull request. */
export_fn export_markdown;

/* One page that works offline: the tables and an interactive flame graph. */
export_fn export_html;

/* The flame graph as a still picture; without call stacks, a chart of the rows. */
export_fn export_svg;

/* "STACK BASELINE VARIANT" lines, as flamegraph.pl reads them. */
export_fn export_folded;

/* The comparator's table, of an answer that has a comparison tree. */
export_fn export_arrow;

/* The first of the report's tables that has call stacks, or one that may stand in; or NULL. */
struct table *report_stacks(const struct report *report);

/* Those that a report for people shows: if they are sure, or were asked for. Otherwise NULL. */
const struct causes *report_causes(const struct report *report);

#endif
