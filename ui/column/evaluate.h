/* Works out a column's cell for a row. */
#ifndef UI_COLUMN_EVALUATE_H
#define UI_COLUMN_EVALUATE_H

#include "ui/column/column.h"

/* The cell's text may lie in `scratch`. */
struct cell column_cell(const struct column *column, const struct row *row, struct strbuf *scratch);

/* The cell's place in the column's order, largest first. NAN goes last. */
number column_rank(const struct column *column, const struct row *row);

#endif
