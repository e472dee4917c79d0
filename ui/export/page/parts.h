/* The parts of the HTML page that its files share. */
#ifndef UI_EXPORT_PAGE_PARTS_H
#define UI_EXPORT_PAGE_PARTS_H

#include "ui/export/export.h"
#include "ui/report/headline-list.h"

/* Writes the lines as a table of topics and texts, and uses them up. */
void write_facts(FILE *out, headline_list *lines);

/*
 * Writes the view's table, with as many rows as its share of the page holds. `causes` are those on
 * the page, or NULL.
 */
void write_table(FILE *out, struct view *view, const struct causes *causes, size_t nr_tables);

/* Writes, as JSON, the flame graphs for each pair of the view's sides. */
void write_flame_data(FILE *out, const struct view *view);

#endif
