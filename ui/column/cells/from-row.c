#include "ui/column/cells/from-row.h"

#include "util/comparator/effect.h"
#include "util/compare/imbalance.h"

#include <math.h>

void finish_change(struct cell *cell, const struct column *column, const struct row *row)
{
	bool before = row_measure(row, column->base, column->scope);
	bool after = row_measure(row, column->side, column->scope);
	const struct table_side *sides = row->table->sides;

	if (!sides[column->base].nr_runs || !sides[column->side].nr_runs)
		return;
	if (before != after)
		cell->instead = after ? "new" : "gone";
	/* Growth from nothing ranks above any percentage. */
	if (cell->kind == CELL_UNDEFINED && row_value(row, column->side, column->scope) > 0)
		cell->value = INFINITY;
}

void finish_wdiff(struct cell *cell, const struct column *column, const struct row *row)
{
	(void)row;
	if (column->style->separated && cell->value == 0)
		cell->instead = "";
}

void finish_cohen(struct cell *cell, const struct column *column, const struct row *row)
{
	static const char *const names[] = { "negligible", "small", "medium", "large" };

	(void)row;
	if (cell->kind == CELL_NUMBER && !column->style->separated)
		cell->text = names[effect_of_d((double)cell->value)];
}

void finish_extents(struct cell *cell, const struct column *column, const struct row *row)
{
	const struct measure *measure = row_measure(row, column->side, column->scope);

	if (cell->kind != CELL_NUMBER || !measure)
		return;
	cell->kind = CELL_RANGE;
	cell->low = accum_min(&measure->pooled);
	cell->high = accum_max(&measure->pooled);
}

void finish_covered(struct cell *cell, const struct column *column, const struct row *row)
{
	if (row_metric(row)->kind == METRIC_OVERLAPPING && row->role == ROW_ENTRY)
		cell->value -= row_recursive_time(row, column->side);
	else
		cell->kind = CELL_ABSENT;
}

void finish_recursive(struct cell *cell, const struct column *column, const struct row *row)
{
	(void)column;
	cell->kind = CELL_TEXT;
	cell->text = row_is_recursive(row) ? "recursive" : "";
}

void finish_code(struct cell *cell, const struct column *column, const struct row *row)
{
	static const char *const names[] = { [CODE_SAME] = "same",
					     [CODE_CHANGED] = "changed",
					     [CODE_NEW] = "new",
					     [CODE_GONE] = "gone" };
	enum code_change change =
		key_set_change(row->table->keys, row->key_id, column->base, column->side);

	if (change == CODE_UNKNOWN)
		return;
	/* Code has moved between its parts, whatever became of the one that names it. */
	if (row_is_net(row))
		change = CODE_CHANGED;
	*cell = cell_text(names[change]);
	cell->tone = change == CODE_SAME ? TONE_DIM : TONE_PLAIN;
	cell->value =
		change == CODE_SAME ? 0 : CODE_GONE + 1 - change; /* changed ones sort first */
}

void finish_imbalance(struct cell *cell, const struct column *column, const struct row *row)
{
	const struct imbalance *imbalance = row_imbalance(row, column->side, column->scope);

	if (!imbalance)
		return;
	cell->kind = CELL_NUMBER;
	cell->value = imbalance->factor;
	cell->text = imbalance->words;
}

void finish_straggler(struct cell *cell, const struct column *column, const struct row *row)
{
	const struct imbalance *imbalance = row_imbalance(row, column->side, column->scope);

	if (imbalance)
		*cell = cell_text(imbalance->rank);
}
