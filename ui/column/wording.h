/* The summary column: an entry in words. */
#ifndef UI_COLUMN_WORDING_H
#define UI_COLUMN_WORDING_H

#include "ui/column/column.h"

void finish_summary(struct cell *cell, const struct column *column, const struct row *row);

/* Adds the words of a summary cell that has a `row`, as rapidsmpf's report has them. */
void summary_format_entry(const struct cell *cell, struct strbuf *out);

#endif
