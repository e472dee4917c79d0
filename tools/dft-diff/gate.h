/* --fail-on: turns verdicts into an exit status. It judges all rows, whatever the report shows. */
#ifndef TOOLS_DFT_DIFF_GATE_H
#define TOOLS_DFT_DIFF_GATE_H

#include "ui/view/options.h"
#include "util/base/strlist.h"

enum condition {
	FAIL_ON_WORSE,
	FAIL_ON_CHANGED,
	FAIL_ON_TOTAL,
	FAIL_ON_UNCLEAR,
	FAIL_ON_WALL,
	FAIL_ON_MEMORY,
	NR_CONDITIONS,
};

/* A zeroed gate never trips. */
struct gate {
	bool on[NR_CONDITIONS];
	bool pair_is_extreme; /* --split chose the pair to judge, and not the user */
	size_t nr_tested;
	size_t nr_excused; /* changes that the correction for several variants let pass */
};

int gate_parse(struct gate *gate, const strlist *names, struct error *err);

/*
 * Adds a line to `trips` for each row or total that trips the gate. It judges the sides that
 * `options` compare, and corrects for how many they are. If nothing trips, it adds a warning for
 * each cost of the whole run that got worse.
 *
 * Fails if the gate could never trip: there are too few runs, no row was tested, or the runs lack a
 * cost that the gate names.
 */
int gate_judge(struct gate *gate, const table_list *tables, const struct view_options *options,
	       strlist *trips, strlist *warnings, struct error *err);

#endif
