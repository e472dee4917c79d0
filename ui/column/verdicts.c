#include "ui/column/verdicts.h"

#include "util/compare/nets.h"

#include <math.h>

const struct footnote caveat_notes[NR_CAVEATS] = {
	[CAVEAT_DRIFT] = { "*", "only once the machine's drift from run to run is divided out",
			   "once drift is divided out", .is_released = true },
	[CAVEAT_LOGARITHMS] = { "^",
				"only by the test on logarithms, which suits few runs and large "
				"changes",
				"by the test on logarithms" },
	[CAVEAT_DRIFT_AND_LOGARITHMS] = { "*^",
					  "only by the test on logarithms, once the machine's "
					  "drift is divided out",
					  "on logarithms, without drift" },
	[CAVEAT_SYMBOLS] = { "?", "one side lacks the symbols of this object",
			     "symbols missing on one side" },
	[CAVEAT_TRUNCATED] = { "!", "stacks that were cut short account for the change",
			       "stacks cut short" },
};

const char *row_verdict_word(const struct row *row, struct side_pair pair,
			     const struct style *style)
{
	const struct row *entry = row_principal(row);

	if (!style->released_words && row_is_unclear(row, pair))
		return entry->links && entry->links->is_suspected ? verdict_name(VERDICT_SUSPECT)
								  : UNCLEAR;
	return verdict_name(row_judgement(row, pair).verdict);
}

enum tone tone_of_verdict(enum verdict verdict)
{
	if (!verdict_is_significant(verdict))
		return TONE_DIM;
	return verdict == VERDICT_WORSE	   ? TONE_WORSE
	       : verdict == VERDICT_BETTER ? TONE_BETTER
					   : TONE_PLAIN;
}

static void set_value(struct cell *cell, double value)
{
	cell->kind = isnan(value) ? CELL_ABSENT : CELL_NUMBER;
	cell->value = value;
}

void finish_verdict(struct cell *cell, const struct column *column, const struct row *row)
{
	struct judgement judgement = row_judgement(row, column_sides(column));

	if ((row->role != ROW_ENTRY && !row_is_net(row)) || !row_has_runs(row))
		return;
	*cell = cell_text(verdict_name(judgement.verdict));
	cell->value = judgement.verdict;
	cell->tone = tone_of_verdict(judgement.verdict);
	if (judgement.caveat)
		cell->footnote = &caveat_notes[judgement.caveat];
	if (judgement.verdict == VERDICT_NOISE)
		cell->instead = row_verdict_word(row, column_sides(column), column->style);
}

void finish_conclusive(struct cell *cell, const struct column *column, const struct row *row)
{
	enum verdict verdict = row_judgement(row, column_sides(column)).verdict;

	if (verdict == VERDICT_UNTESTED)
		return;
	cell->kind = CELL_FLAG;
	cell->value = verdict != VERDICT_SUSPECT && !row_is_unclear(row, column_sides(column));
}

void finish_resolution(struct cell *cell, const struct column *column, const struct row *row)
{
	set_value(cell, row_resolution(row, column_sides(column)));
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

void finish_p(struct cell *cell, const struct column *column, const struct row *row)
{
	set_value(cell, row_judgement(row, column_sides(column)).p);
}

void finish_u_test(struct cell *cell, const struct column *column, const struct row *row)
{
	set_value(cell, row_mann_whitney_p(row, column_sides(column)));
}
