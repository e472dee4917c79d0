/*
 * A function is missing from a stack if it ended in a jump to its callee, or if that callee keeps
 * no frame pointer, as in libc. The function's caller then seems to have called the callee
 * directly. This file finds the line of such a skipped frame from the calls in the function's code.
 */
#ifndef UTIL_CAUSE_ANNOTATION_SKIPS_H
#define UTIL_CAUSE_ANNOTATION_SKIPS_H

#include "util/cause/annotation/sheet.h"

/* Set the first three members, and zero the rest. */
struct skips {
	struct subject *subject;
	const struct sheet *sheet;
	const struct key_layout *layout; /* of the runs */

	bool found_any;
	struct dict sites[2]; /* the spots of calls */
	ARRAY(struct call_site) by_site[2];
	struct dict symbols;
	ARRAY(double) samples[2]; /* by id in `symbols`, the mean count in a run */
};

/* Call it for the old side (0) and the new (1) before asking. */
void skips_survey(struct skips *skips, int side, const struct side *runs);

/*
 * The line of the frame that was skipped between two adjacent frames, or NO_ID if none was.
 * `caller` and `callee` are keys of the run.
 */
uint32_t skips_line(struct skips *skips, int side, const struct run *run, uint32_t caller,
		    uint32_t callee);

void skips_release(struct skips *skips);

#endif
