/*
 * A view is all that a browser sees of a table: lines, and slots in which to draw their cells.
 * A browser draws COLUMN_GAP spaces and then the cell for each slot that was not dropped; it knows
 * no column by name and no input format.
 */
#ifndef UI_VIEW_VIEW_H
#define UI_VIEW_VIEW_H

#include "ui/column/evaluate.h"
#include "ui/view/layout.h"
#include "ui/view/outline.h"

typedef ARRAY(struct slot) slot_list;

struct view {
	struct table *table;
	const struct view_options *options;
	side_choice sides;
	struct selection selection;
	struct outline outline;
	column_list columns;
	const struct column *tree_column; /* the symbol, or else the last */

	slot_list slots;	 /* empty until the first layout */
	ARRAY(int) entry_widths; /* by slot, measured once, since folding does not change them */
	ARRAY(struct shortener) shorteners; /* by slot */
	struct strbuf scratch;		    /* for column_cell() */
	struct strbuf whole_text;	    /* of a cell that is being measured or shortened */
};

/* How to place a cell's text in its slot. */
struct placement {
	enum tone tone;
	int pad_left, pad_right;
};

/* The arguments must outlive the view, which must not move. `folds` may be NULL. */
void view_init(struct view *view, struct table *table, const struct view_options *options,
	       const fold_list *folds);

/* Follows a change of the folds. The view then needs a new layout. */
void view_refold(struct view *view);

void view_release(struct view *view);

static inline const line_list *view_lines(const struct view *view)
{
	return &view->outline.lines;
}

/* The baseline and the variant at `position` among the sides shown. */
static inline struct side_pair view_pair(const struct view *view, size_t position)
{
	return (struct side_pair){ view->sides.at[0], view->sides.at[position],
				   view->options->scope };
}

bool view_shows(const struct view *view, const struct column_type *type);

/* Changes the view's options to name the columns that it shows, with `type` added or removed. */
void view_toggle_column(const struct view *view, const struct column_type *type,
			struct view_options *options);

/* As layout_fit(). Widths cover every line, so they hold still while a browser scrolls. */
const slot_list *view_layout(struct view *view, int width, enum fitting fitting);

/* Replaces `out` with a cell's text, or with the slot's header if `line` is NULL. */
struct placement view_render(struct view *view, const struct line *line, const struct slot *slot,
			     struct strbuf *out);

#endif
