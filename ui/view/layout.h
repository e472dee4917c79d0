/* Fits columns of known content to a width. The view measures and draws them. */
#ifndef UI_VIEW_LAYOUT_H
#define UI_VIEW_LAYOUT_H

#include <stdbool.h>
#include <stddef.h>

/* Cells before each column, the first included. */
#define COLUMN_GAP 2

enum fitting {
	FIT_SHORTEN = 1, /* names may be shortened */
	FIT_DROP = 2,	 /* columns may be dropped */
};

struct slot {
	const struct column *column;
	int natural;   /* the width of its widest cell or its header */
	bool is_name;  /* its text may be shortened; no other is ever cut */
	bool is_minor; /* a name that gets half the room of the main one */
	bool pinned;
	bool is_extra; /* it need not be in sight at first */
	int priority;
	const void *group; /* slots of one group are dropped together */

	/* The result. */
	int width;
	bool dropped;
};

/*
 * As far as `fitting` allows: shortens long names; then drops groups that are not pinned, lowest
 * priority first; then shortens names to the least that can be told from nothing. `width` 0 is
 * unlimited. Returns the width used, which is above `width` only if none of that is enough.
 */
int layout_fit(struct slot *slots, size_t nr_slots, int width, enum fitting fitting);

#endif
