#include "ui/column/cells/from-table.h"

#include "util/base/alloc.h"

#include <math.h>

struct bar_scale {
	number low, high;
};

void *prepare_bars(const struct column *column, const struct table *table)
{
	struct bar_scale *scale = must_calloc(1, sizeof(*scale));

	array_for_each(row, &table->entries) {
		number diff = row_value(*row, column->side, column->scope) -
			      row_value(*row, column->base, column->scope);

		if (diff < scale->low)
			scale->low = diff;
		if (diff > scale->high)
			scale->high = diff;
	}
	return scale;
}

void finish_bar(struct cell *cell, const struct column *column, const struct row *row)
{
	const struct bar_scale *scale = column->state;

	(void)row;
	cell->kind = CELL_BAR;
	cell->low = scale->low;
	cell->high = scale->high;
}

struct ranked {
	number value;
	uint32_t id;
};

static int compare_ranked(const void *left, const void *right, void *context)
{
	const struct ranked *a = left, *b = right;

	(void)context;
	return COMPARE(b->value, a->value);
}

/* By row id, the rank on the baseline and on the variant. 0 is unranked; ties share a rank. */
struct ranks {
	size_t nr_rows;
	uint32_t of[][2];
};

static void rank_side(struct ranks *ranks, int slot, const struct table *table, size_t side,
		      enum scope scope)
{
	ARRAY(struct ranked) order = { 0 };
	uint32_t rank = 1;

	array_for_each(row, &table->entries)
		if (row_measure(*row, side, scope))
			array_push(&order,
				   (struct ranked){ row_value(*row, side, scope), (*row)->id });
	array_sort(&order, compare_ranked, NULL);
	for (uint32_t i = 0; i < order.nr; i++) {
		if (i && order.at[i].value < order.at[i - 1].value)
			rank = i + 1;
		ranks->of[order.at[i].id][slot] = rank;
	}
	array_release(&order);
}

void *prepare_displacements(const struct column *column, const struct table *table)
{
	struct ranks *ranks =
		must_calloc(1, sizeof(*ranks) + table->all_rows.nr * sizeof(ranks->of[0]));

	ranks->nr_rows = table->all_rows.nr;
	rank_side(ranks, 0, table, column->base, column->scope);
	rank_side(ranks, 1, table, column->side, column->scope);
	return ranks;
}

void finish_displacement(struct cell *cell, const struct column *column, const struct row *row)
{
	const struct ranks *ranks = column->state;

	if (row->id >= ranks->nr_rows || !ranks->of[row->id][0] || !ranks->of[row->id][1])
		return;
	cell->kind = CELL_NUMBER;
	cell->value = (number)ranks->of[row->id][0] - ranks->of[row->id][1];
}
