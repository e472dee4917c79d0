/* Makes sides with a shorter key out of sides that were read with a longer one. */
#ifndef UTIL_HIST_PROJECT_H
#define UTIL_HIST_PROJECT_H

#include "util/hist/field.h"
#include "util/hist/side.h"

/* Owns the runs that projecting makes, which their sides borrow. */
typedef ARRAY(struct hist) hist_list;

/* What to keep. */
struct projection {
	const struct key_layout *from, *to; /* `from` has every field of `to` */
	bool stacks;
	bool self; /* METRIC_SELF */
};

/* Adds a projected copy of each side to `out`. */
void project_sides(side_list *out, const side_list *sides, const struct projection *projection,
		   hist_list *made);

/*
 * Fills an empty `out` with a side for each value of the field at `place` in `from`, in natural
 * order. Each run of `whole` that has the value gives that side a run.
 */
void split_side(side_list *out, const struct side *whole, const struct projection *projection,
		size_t place, hist_list *made);

void hist_list_release(hist_list *hists);

#endif
