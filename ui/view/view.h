/*
 * A view is all that a browser sees of a table: lines, and slots in which to draw their cells.
 * A browser knows no column by name and no input format. render.h gives it the text to draw.
 */
#ifndef UI_VIEW_VIEW_H
#define UI_VIEW_VIEW_H

#include "ui/column/evaluate.h"
#include "ui/view/layout.h"
#include "ui/view/outline.h"

/* The most lines that a browser can process and still answer a key press at once. */
#define MOST_LINES_FOR_A_KEY 10000

typedef ARRAY(struct slot) slot_list;

/* What some cells of a slot take, as in struct slot. */
struct extent {
	int widest, compact, margin;
};

struct view {
	struct table *table;
	const struct view_options *options;
	side_choice sides;
	struct selection selection;
	struct outline outline;
	column_list columns;
	const struct column *tree_column; /* the symbol, or else the last */

	int width;	 /* of the last layout */
	slot_list slots; /* empty until the first layout */
	bool scrolls, was_measured_in_part;
	size_t first_measured; /* see view_follow() */
	ARRAY(struct extent)
	entry_extents; /* by slot, measured once, since folding does not change them */
	ARRAY(struct shortener) shorteners; /* by slot */
	struct dict namesakes;	  /* the names whose rows need a locator to be told apart */
	struct strbuf scratch;	  /* for column_cell() */
	struct strbuf whole_text; /* of a cell that is being measured or shortened */
};

/* The arguments must outlive the view, which must not move. `folds` may be NULL. */
void view_init(struct view *view, struct table *table, const struct view_options *options,
	       const fold_list *folds);

/* Builds the columns and lines again, as struct selection says. The layout decides this. */
void view_set_compact(struct view *view, bool is_compact);

/* Call this after changing the folds. The view then needs a new layout. */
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

/* NULL for an entry. */
static inline const struct line *view_parent(const struct view *view, const struct line *line)
{
	return line->depth ? &view_lines(view)->at[line->parent] : NULL;
}

/* The row above all entries. */
struct row *view_total(const struct view *view);

/* The fields of the rows' key. */
const struct key_layout *view_key(const struct view *view);

/* The row's whole name in a slot of names, however that is shortened. */
const char *view_name(const struct row *row, const struct slot *slot);

/* Does the pattern occur in a name that is shown for the row? */
bool view_matches(const struct view *view, const struct row *row, struct regex *pattern);

/* Does each row stand for one key, so that another key can break it down? */
bool view_can_break_down(const struct view *view);
bool view_has_stacks(const struct view *view);

/* Can any row have rows below it? */
bool view_has_branches(const struct view *view);

/* What unfolding a row would show. */
enum relation view_relation(const struct view *view);
bool view_can_unfold(const struct view *view, struct row *row);

/* The registered column types, counted from 0. NULL after the last. */
const struct column_type *view_column_type(const struct view *view, size_t index);

/* Does the view have enough sides for this type? A type that compares sides needs two or more. */
bool view_can_show(const struct view *view, const struct column_type *type);
bool view_shows(const struct view *view, const struct column_type *type);

/* Is this shown column the one that the rows are in order of? */
bool view_is_ordered_by(const struct view *view, const struct column *column);

/* Adds the title of a shown column. */
void view_title(const struct view *view, const struct column *column, struct strbuf *out);

/* The sides of the comparison, whether they are shown or not. */
const side_list *view_all_sides(const struct view *view);

/* The view's own table if it has call stacks, or else the first table that has them, or NULL. */
struct table *view_table_with_stacks(const struct view *view);

/* The table of the next metric that is worth showing, going round. NULL if there is no other. */
struct table *view_next_table(const struct view *view, bool backward);

#endif
