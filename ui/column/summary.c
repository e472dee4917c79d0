#include "ui/column/summary.h"

#include <math.h>

void finish_summary(struct cell *cell, const struct column *column, const struct row *row)
{
	const struct measure *measure = row_measure(row, column->side, column->scope);

	if (cell->kind != CELL_NUMBER || !measure || measure->pooled.count < 2 ||
	    row->table->metric.kind == METRIC_LEVEL)
		return;
	cell->low = accum_mean(&measure->pooled);
	if (!isnan(cell->low))
		cell->kind = CELL_SUMMARY;
}
