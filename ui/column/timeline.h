/* The timeline column, and the bars that it shares with the browser's pane. */
#ifndef UI_COLUMN_TIMELINE_H
#define UI_COLUMN_TIMELINE_H

#include "ui/column/column.h"

/* How many values an export gives of a CELL_COURSE. */
#define EXPORTED_INTERVALS 50

void finish_timeline(struct cell *cell, const struct column *column, const struct row *row);

/*
 * Adds one line of a bar chart that is `nr_lines` high and reaches `peak` at the top. Lines count
 * from 0 at the bottom, where a dot stands for nothing at all.
 */
void add_bars(struct strbuf *out, const double *values, size_t nr, double peak, int line,
	      int nr_lines, const struct style *style);

#endif
