#include "ui/column/verdicts.h"

#include <math.h>

const struct footnote drift_note = {
	"*", "only once the machine's drift from run to run is divided out"
};

enum tone tone_of_verdict(enum verdict verdict)
{
	if (!verdict_is_significant(verdict))
		return TONE_DIM;
	return verdict == VERDICT_WORSE	   ? TONE_WORSE
	       : verdict == VERDICT_BETTER ? TONE_BETTER
					   : TONE_PLAIN;
}

void finish_verdict(struct cell *cell, const struct column *column, const struct row *row)
{
	struct judgement judgement = row_judgement(row, column_sides(column));

	if (row->role != ROW_ENTRY || !row_has_runs(row))
		return;
	*cell = cell_text(verdict_name(judgement.verdict));
	cell->value = judgement.verdict;
	cell->tone = tone_of_verdict(judgement.verdict);
	if (judgement.by_drift)
		cell->footnote = &drift_note;
}

void finish_interval(struct cell *cell, const struct column *column, const struct row *row)
{
	struct judgement judgement = row_judgement(row, column_sides(column));
	number margin = 100 * judgement_margin(&judgement) /
			fabsl(row_value(row, column->base, column->scope));

	if (cell->kind != CELL_NUMBER || !isfinite(margin)) {
		*cell = cell_number(NAN);
		return;
	}
	cell->kind = CELL_INTERVAL;
	cell->low = cell->value - margin;
	cell->high = cell->value + margin;
}

static void set_p(struct cell *cell, double p)
{
	cell->kind = isnan(p) ? CELL_ABSENT : CELL_NUMBER;
	cell->value = p;
}

void finish_p(struct cell *cell, const struct column *column, const struct row *row)
{
	set_p(cell, row_judgement(row, column_sides(column)).p);
}

void finish_u_test(struct cell *cell, const struct column *column, const struct row *row)
{
	set_p(cell, row_mann_whitney_p(row, column_sides(column)));
}
