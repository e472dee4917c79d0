/* Columns that place a row among all rows. Each `finish` reads what its `prepare` returned. */
#ifndef UI_COLUMN_CELLS_FROM_TABLE_H
#define UI_COLUMN_CELLS_FROM_TABLE_H

#include "ui/column/column.h"

void *prepare_bars(const struct column *column, const struct table *table);
void finish_bar(struct cell *cell, const struct column *column, const struct row *row);
void *prepare_displacements(const struct column *column, const struct table *table);
void finish_displacement(struct cell *cell, const struct column *column, const struct row *row);

#endif
