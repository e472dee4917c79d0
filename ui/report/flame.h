/* The geometry of a differential flame graph, apart from any drawing. */
#ifndef UI_REPORT_FLAME_H
#define UI_REPORT_FLAME_H

#include "ui/column/style.h"
#include "util/base/strbuf.h"
#include "util/compare/table.h"

#define NO_FRAME UINT32_MAX
#define FLAME_HEATS 4

enum flame_widths {
	WIDTHS_LARGER, /* of each stack, so that what shrank is as plain to see as what grew */

	/* A stack that this side lacks keeps the width that it has on the other. */
	WIDTHS_VARIANT,
	WIDTHS_BASELINE,
	NR_FLAME_WIDTHS,
};

struct flame_options {
	size_t base, variant;
	enum flame_widths widths;
	bool inverted;	    /* from the functions that ran up to their callers */
	double least_share; /* of the root; nothing is shown below a narrower frame */
};

/* The costs that the frames show. */
static inline enum scope flame_scope(const struct flame_options *options)
{
	return options->inverted ? SCOPE_SELF : SCOPE_INCLUSIVE;
}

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
	double largest_change;
};

/* Neighbours under one caller, drawn as one because each is too thin to read. */
struct flame_crowd {
	struct flame_frame sum; /* its row is the first frame's */
	size_t nr;
	size_t most_changed;
	size_t end; /* the first frame after these and their descendants */
};

/* Fills a zeroed flame. `root` is a table's total, or a frame's row from a flame like this one. */
void flame_build(struct flame *flame, struct row *root, const struct flame_options *options);

/*
 * Removes the frames under this share of the width, which leaves `parent` invalid. Adds a sentence
 * to `notice` if any frame is left out, now or by flame_build().
 */
void flame_drop_narrow(struct flame *flame, double least_share, struct strbuf *notice);

/*
 * The neighbouring frames, from `first` on, that are each narrower than `least_width`. The crowd is
 * empty if `first` itself is not that narrow.
 */
struct flame_crowd flame_crowd_at(const struct flame *flame, size_t first, double least_width);

size_t flame_nr_levels(const struct flame *flame);

/* The name, not escaped, is the symbol, or else the key's last part, or "all". */
const char *flame_row_name(const struct row *row);

static inline const char *flame_frame_name(const struct flame_frame *frame)
{
	return flame_row_name(frame->row);
}

/* A sign such as "+" or "-", which tells the same as the frame's colour. */
const char *flame_frame_sign(const struct flame_frame *frame, const struct style *style,
			     const char *unchanged_sign);

/* Adds the name, escaped, and shortened to `width` cells. */
void flame_frame_short_name(const struct flame_frame *frame, const struct style *style, int width,
			    struct strbuf *out);

/* Adds the sign, the short name and any "(new)" or "(gone)". That last part may exceed `width`. */
void flame_frame_label(const struct flame_frame *frame, const struct style *style,
		       const char *unchanged_sign, int width, struct strbuf *out);

/* Adds "1.2 s → 1.3 s (+8.3%)", or just the value if there is one side. */
void flame_frame_figures(const struct flame_frame *frame, bool compares, struct strbuf *out);

void flame_release(struct flame *flame);

#endif
