/* Charges the samples of a run to the lines of a sheet. */
#ifndef UTIL_CAUSE_ANNOTATION_COSTS_H
#define UTIL_CAUSE_ANNOTATION_COSTS_H

#include "util/cause/annotation/skips.h"

/*
 * Fills an empty hist. Its key ids are the lines that sheet_line_at() gives for the sheet of
 * `skips`. One extra key collects all other samples, unless the totals are `relative`. Returns
 * whether any sample had a caller.
 */
bool charge_lines(struct skips *skips, int side, const struct run *run, bool relative,
		  struct hist *out);

#endif
