/*
 * Turns a view into text. For each line, a browser draws COLUMN_GAP spaces and then the cell of
 * each slot whose place is the row, and after that the further lines of view_render_below().
 */
#ifndef UI_VIEW_RENDER_H
#define UI_VIEW_RENDER_H

#include "ui/view/grammar.h"
#include "ui/view/view.h"

/* How to place a cell's text in its slot. */
struct placement {
	enum tone tone;
	int pad_left, pad_right;
};

/*
 * As layout_fit(). Widths cover every line, so they hold still while a browser scrolls. A view
 * with no room for each variant's verdict becomes compact, which changes its columns and lines.
 */
const slot_list *view_layout(struct view *view, int width, enum fitting fitting);

/* As column_cell(), but with the signs of a diff for lines of source. */
struct cell view_cell(struct view *view, const struct column *column, const struct row *row);

/*
 * Tells a scrolling view which line is in sight, because a very long view measures only the lines
 * near that one. Returns true if it measured new lines, and so needs a new layout.
 */
bool view_follow(struct view *view, size_t line);

/* Replaces `out` with a cell's text, or with the slot's title if `line` is NULL. */
struct placement view_render(struct view *view, const struct line *line, const struct slot *slot,
			     struct strbuf *out);

/* Adds the lines, each indented, that hold the cells which found no room in the row. */
void view_render_below(struct view *view, const struct line *line, strlist *out);

/* Fills an empty `out` with the columns that moved to the header: "in every row: Cat POSIX". */
void view_describe_constants(struct view *view, struct strbuf *out);

/* Adds what the signs of the strip of variants mean, if there is one. */
void view_describe_strip(const struct view *view, struct strbuf *out);

/* The grammar of the names in one part of a table's key. */
enum grammar grammar_of(const struct table *table, size_t field);

#endif
