/* --fail-on: turns verdicts into an exit status. It judges all rows, whatever the report shows. */
#ifndef TOOLS_DFT_DIFF_GATE_H
#define TOOLS_DFT_DIFF_GATE_H

#include "tools/dft-diff/arguments.h"
#include "util/hist/comparison.h"

/* A zeroed gate never trips. */
struct gate {
	bool worse, changed, total;
};

int gate_parse(struct gate *gate, const strlist *conditions, struct error *err);

/* An error if a side has too few runs for a verdict, since the gate could then never trip. */
int gate_check_runs(const struct gate *gate, const struct table *table, struct error *err);

/* Adds a line for each row or total of the table that trips the gate. */
void gate_judge(const struct gate *gate, const struct table *table, enum scope scope,
		strlist *trips);

#endif
