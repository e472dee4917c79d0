/* What JSON and HTML say of a series, beside its tables. */
#ifndef UI_EXPORT_SERIES_CHANGES_H
#define UI_EXPORT_SERIES_CHANGES_H

#include "ui/export/export.h"
#include "ui/export/json-writer.h"

/* Writes the members "changes" and "drifts". */
void changes_write_json(struct json_writer *writer, const struct report *report);

/* Writes a figure for each of the view's first rows that has a track. */
void changes_write_plots(FILE *out, const struct view *view);

#endif
