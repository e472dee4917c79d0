/* The columns of a series, and the bars that the browser's plot shares with them. */
#ifndef UI_COLUMN_SERIES_TREND_H
#define UI_COLUMN_SERIES_TREND_H

#include "ui/column/column.h"
#include "util/series/history.h"

void finish_at(struct cell *cell, const struct column *column, const struct row *row);
void *prepare_trends(const struct column *column, const struct table *table);
void finish_trend(struct cell *cell, const struct column *column, const struct row *row);

/*
 * Adds one line, counted from the bottom, of a chart of `nr_bars` bars for all points. A rule
 * stands before each change point.
 */
void add_track_bars(struct strbuf *out, const struct track *track, size_t nr_points, size_t nr_bars,
		    int line, int nr_lines, const struct style *style);

#endif
