/*
 * The geometry of a differential flame graph, apart from any drawing. Widths follow one side, but
 * a stack that this side lacks keeps the width that it has on the other, so nothing vanishes.
 */
#ifndef UI_COLUMN_FLAME_H
#define UI_COLUMN_FLAME_H

#include "ui/column/style.h"
#include "util/hist/table.h"

#define NO_FRAME UINT32_MAX
#define FLAME_HEATS 4

struct flame_options {
	size_t base, variant;
	bool base_widths;   /* or else the variant's */
	bool inverted;	    /* from the functions that ran up to their callers */
	double least_share; /* of the root; nothing is shown below a narrower frame */
};

struct flame_frame {
	struct row *row;
	uint32_t parent; /* NO_FRAME for the root */
	uint32_t depth;
	double x, width; /* the root spans 0 to 1 */
	double before, after;
	double churn; /* the sizes of all changes within it, summed */

	enum tone tone;
	int heat;   /* the size of its change among all, from 0 for none up to FLAME_HEATS */
	bool mixed; /* much changed within it, but in both directions */
};

struct flame {
	ARRAY(struct flame_frame) frames; /* each before its children, which are in order of name */
	size_t nr_pruned;		  /* frames whose children were left out */
};

/* Fills a zeroed flame. `root` is a table's total, or a frame's row from a flame like this one. */
void flame_build(struct flame *flame, struct row *root, const struct flame_options *options);

/* The symbol, or else the last part of the key; "all" for the total. Not escaped. */
const char *flame_frame_name(const struct flame_frame *frame);

void flame_release(struct flame *flame);

#endif
