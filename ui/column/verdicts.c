#include "ui/column/verdicts.h"

#include <math.h>

static const struct footnote drift_note = {
	"*", "only once the machine's drift from run to run is divided out"
};

static enum tone tone_of(enum verdict verdict)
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

	if (!row_is_entry(row))
		return;
	*cell = cell_text(verdict_name(judgement.verdict));
	cell->value = judgement.verdict;
	cell->tone = tone_of(judgement.verdict);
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

enum tone describe_total_verdicts(const struct view *view, const struct table *table,
				  enum tone untested, struct strbuf *out)
{
	enum verdict gravest = VERDICT_UNTESTED;
	struct strbuf names = { 0 };

	for (size_t i = 1; i < view->sides.nr; i++) {
		enum verdict verdict = row_judgement(table->total, view_pair(view, i)).verdict;

		strbuf_add_item(&names, verdict_name(verdict));
		gravest = MAX(gravest, verdict);
	}
	if (gravest)
		strbuf_addf(out, " %s", names.at);
	strbuf_release(&names);
	return gravest == VERDICT_NOISE ? TONE_PLAIN : gravest ? tone_of(gravest) : untested;
}

static bool any_by_drift(const struct view *view)
{
	array_for_each(column, &view->columns)
		if (column->type->finish == finish_verdict)
			array_for_each(line, view_lines(view))
				if (row_judgement(line->row, column_sides(column)).by_drift)
					return true;
	return false;
}

void headline_verdict_advice(const struct view *view, bool is_first, headline_list *out)
{
	const struct table *table = view->table;
	struct strbuf text = { 0 };
	size_t nr_runs = SIZE_MAX;

	array_for_each(side, &view->sides)
		nr_runs = MIN(nr_runs, table->comparison->sides.at[*side].nr_runs);
	if (is_first && view->sides.nr > 1 && nr_runs < RUNS_FOR_A_VERDICT)
		strbuf_addf(&text,
			    "%s a side cannot separate change from noise.  For a verdict: %s",
			    nr_runs == 1 ? "One run" : "Two runs",
			    table->metric.records == RECORD_RUN ? "repeat each three times or more"
								: "dft-record OLD_CMD NEW_CMD");
	else if (any_by_drift(view))
		strbuf_addf(&text, "%s %s", drift_note.sign, drift_note.meaning);
	if (text.len)
		headline_add(out, NULL, &text, TONE_DIM);
}
