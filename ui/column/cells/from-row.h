/* The `finish` functions of the built-in columns that look only at their own row. */
#ifndef UI_COLUMN_CELLS_FROM_ROW_H
#define UI_COLUMN_CELLS_FROM_ROW_H

#include "ui/column/column.h"

void finish_change(struct cell *cell, const struct column *column, const struct row *row);
void finish_wdiff(struct cell *cell, const struct column *column, const struct row *row);
void finish_cohen(struct cell *cell, const struct column *column, const struct row *row);
void finish_extents(struct cell *cell, const struct column *column, const struct row *row);
void finish_covered(struct cell *cell, const struct column *column, const struct row *row);
void finish_recursive(struct cell *cell, const struct column *column, const struct row *row);
void finish_code(struct cell *cell, const struct column *column, const struct row *row);
void finish_imbalance(struct cell *cell, const struct column *column, const struct row *row);
void finish_straggler(struct cell *cell, const struct column *column, const struct row *row);

#endif
