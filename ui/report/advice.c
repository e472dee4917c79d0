#include "ui/report/advice.h"

#include "ui/column/verdicts.h"

enum tone describe_total_verdicts(const struct view *view, const struct table *table,
				  enum tone untested, struct strbuf *out)
{
	enum verdict gravest = VERDICT_UNTESTED;
	struct strbuf names = { 0 };

	for (size_t i = 1; i < view->sides.nr; i++) {
		enum verdict verdict = row_judgement(table->total, view_pair(view, i)).verdict;

		strbuf_add_item(&names, row_verdict_word(table->total, view_pair(view, i),
							 &view->options->style));
		gravest = MAX(gravest, verdict);
	}
	if (gravest)
		strbuf_addf(out, " %s", names.at);
	strbuf_release(&names);
	return gravest == VERDICT_NOISE ? TONE_PLAIN
	       : gravest		? tone_of_verdict(gravest)
					: untested;
}

bool shows_caveat(const struct view *view, enum caveat caveat)
{
	array_for_each(slot, &view->slots)
		if (slot->column->type->finish == finish_verdict && slot->place != PLACE_NONE &&
		    table_may_have_caveats(view->table, column_sides(slot->column)))
			array_for_each(line, view_lines(view))
				if (row_judgement(line->row, column_sides(slot->column)).caveat ==
				    caveat)
					return true;
	return false;
}

const char *how_to_repeat(const struct table *table)
{
	return table->metric.records == RECORD_RUN ? "repeat each three times or more"
						   : "dft-record OLD_CMD NEW_CMD";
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
			    nr_runs == 1 ? "One run" : "Two runs", how_to_repeat(table));
	if (text.len)
		headline_add(out, NULL, &text, TONE_DIM);
	if (is_first && table->comparison->causes.await_request) {
		strbuf_addstr(&text, "--why finds the span that holds the added time");
		headline_add(out, NULL, &text, TONE_DIM);
	}
	for (enum caveat caveat = CAVEAT_NONE + 1; caveat < NR_CAVEATS; caveat++) {
		if (!shows_caveat(view, caveat))
			continue;
		strbuf_addf(&text, "%s %s", caveat_notes[caveat].sign,
			    caveat_notes[caveat].meaning);
		headline_add(out, NULL, &text, TONE_DIM);
	}
}
