/* The full header of a table: what the sides are, and how their totals compare. */
#ifndef UI_REPORT_HEADLINE_H
#define UI_REPORT_HEADLINE_H

#include "ui/report/headline-list.h"
#include "ui/view/view.h"

/* Adds "baseline" or "variant" for the side at `position` in the view. */
void headline_side_topic(const struct view *view, size_t position, struct strbuf *out);

/* Adds a line for each side of the view, and then the lines that hold for all tables. */
void headline_sides(const struct view *view, headline_list *out);

/*
 * Adds only the lines that hold for all tables: how names were paired, and instructions per cycle.
 */
void headline_across_tables(const struct view *view, headline_list *out);

/* Adds a line for each thing that is known of a side. */
void headline_facts(const struct side *side, headline_list *out);

/* Adds the warnings and notices from reading and pairing the sides. */
void headline_warnings(const struct view *view, enum tone tone, headline_list *out);

/*
 * Adds the totals of the view's metric, and of those that go with it. Advice that holds for a whole
 * report comes with its first table.
 */
void headline_totals(const struct view *view, bool is_first, headline_list *out);

/*
 * Two parts of headline_totals(): what the view is zoomed into, and the findings about its table.
 */
void headline_zoom(const struct view *view, headline_list *out);
void headline_remarks(const struct view *view, headline_list *out);

/* Adds the findings that belong below the rows, if there are any. */
void headline_footer(const struct view *view, headline_list *out);

/* Adds one side's part of "1.2 s → 1.3 s (+8.3%), 1.1 s (-8.3%)". */
void headline_value(struct strbuf *out, const struct style *style, size_t position, number before,
		    number value, struct unit unit);

/* Adds "1.2 s → 1.3 s (+8.3%)" for one row. */
void headline_row_change(const struct view *view, const struct row *row, enum scope scope,
			 struct strbuf *out);

#endif
