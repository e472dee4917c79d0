/* Charges the samples of a run to the lines of a sheet. */
#ifndef UTIL_CAUSE_ANNOTATION_COSTS_H
#define UTIL_CAUSE_ANNOTATION_COSTS_H

#include "util/cause/annotation/sheet.h"

struct sheet_costs {
	struct subject *subject;
	const struct sheet *sheet;
	const struct key_layout *layout; /* of the runs */
	int side;			 /* of the subject */
};

/*
 * Fills an empty hist whose key ids are those of sheet_line_at(). The samples of other code are
 * filtered out. Returns whether any sample had a caller.
 */
bool sheet_charge_run(const struct sheet_costs *costs, const struct hist *run, struct hist *out);

#endif
