/* --fail-on: turns verdicts into an exit status. It judges all rows, whatever the report shows. */
#ifndef TOOLS_DFT_DIFF_GATE_H
#define TOOLS_DFT_DIFF_GATE_H

#include "ui/view/options.h"
#include "util/base/strlist.h"

/* A zeroed gate never trips. */
struct gate {
	bool worse, changed, total;
	size_t nr_tested;
};

int gate_parse(struct gate *gate, const strlist *conditions, struct error *err);

/*
 * Adds a line for each row or total that trips the gate, among the sides that `options` compare.
 * It is an error if the gate could not trip, for lack of runs or of rows that were tested.
 */
int gate_judge(struct gate *gate, const table_list *tables, const struct view_options *options,
	       strlist *trips, struct error *err);

#endif
