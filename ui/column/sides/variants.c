#include "ui/column/sides/variants.h"

#include "ui/column/verdicts.h"
#include "util/base/alloc.h"
#include "util/base/text.h"

#include <math.h>

enum {
	STRIP_CELLS = 20,
	LONGEST_LABEL = 12,
};

/* How a row fared in one variant. */
struct outcome {
	struct side_pair pair;
	enum verdict verdict;
	number before, diff;
};

static size_t nr_variants(const struct table *table)
{
	return table->nr_sides - 1;
}

/* Variants count from 0, and skip the baseline. */
static struct outcome outcome_in(const struct column *column, const struct row *row, size_t variant)
{
	struct side_pair pair = { column->base, variant + (variant >= column->base),
				  column->scope };
	number before = row_value(row, pair.base, pair.scope);

	return (struct outcome){ pair, row_verdict_among(row, pair, nr_variants(row->table)),
				 before, row_value(row, pair.variant, pair.scope) - before };
}

static bool is_graver(struct outcome a, struct outcome b)
{
	if (MAX(a.verdict, VERDICT_NOISE) != MAX(b.verdict, VERDICT_NOISE))
		return a.verdict > b.verdict;
	return isnan(b.diff) || fabsl(a.diff) > fabsl(b.diff);
}

static struct outcome gravest_among(const struct column *column, const struct row *row,
				    size_t first, size_t end)
{
	struct outcome gravest = outcome_in(column, row, first);

	for (size_t variant = first + 1; variant < end; variant++) {
		struct outcome other = outcome_in(column, row, variant);

		if (is_graver(other, gravest))
			gravest = other;
	}
	return gravest;
}

/* False if no variant has anything to say of the row. */
static bool find_gravest(struct outcome *out, const struct column *column, const struct row *row)
{
	if (!nr_variants(row->table))
		return false;
	*out = gravest_among(column, row, 0, nr_variants(row->table));
	return !isnan(out->diff) || verdict_is_significant(out->verdict);
}

static enum tone tone_of(struct outcome outcome, const struct row *row)
{
	return outcome.verdict == VERDICT_NOISE ? TONE_DIM
						: tone_of_change(row_metric(row), outcome.diff);
}

static size_t variants_in_a_cell(const struct table *table)
{
	return (nr_variants(table) + STRIP_CELLS - 1) / STRIP_CELLS;
}

static const char *sign_of(struct outcome outcome, const struct row *row, const struct style *style)
{
	number least = row->table->comparison->rules.min_change * fabsl(outcome.before);

	if (isnan(outcome.diff))
		return " ";
	if (verdict_is_significant(outcome.verdict))
		return outcome.diff < 0 ? glyph(style, "▼", "v") : glyph(style, "▲", "^");
	if (outcome.diff == 0 || fabsl(outcome.diff) < least)
		return glyph(style, "·", ".");
	return outcome.diff < 0 ? "-" : "+";
}

/* The state holds the text of the latest cell. */
void *prepare_strip(const struct column *column, const struct table *table)
{
	(void)column;
	(void)table;
	return must_calloc(STRIP_CELLS, sizeof("▲"));
}

void finish_strip(struct cell *cell, const struct column *column, const struct row *row)
{
	size_t count = nr_variants(row->table), step = variants_in_a_cell(row->table);
	char *end = column->state;
	struct outcome gravest;

	if (!find_gravest(&gravest, column, row))
		return;
	for (size_t first = 0; first < count; first += step)
		end = stpcpy(end,
			     sign_of(gravest_among(column, row, first, MIN(first + step, count)),
				     row, column->style));
	*cell = cell_text(column->state);
	cell->value = fabsl(gravest.diff);
	cell->tone = verdict_is_significant(gravest.verdict) ? TONE_PLAIN : TONE_DIM;
}

void strip_legend(const struct table *table, const struct style *style, struct strbuf *out)
{
	strbuf_addf(out, "%s significant among %zu variants; + and - are not",
		    glyph(style, "▲▼", "^v"), nr_variants(table));
	if (variants_in_a_cell(table) > 1)
		strbuf_addf(out, ", %zu to a sign", variants_in_a_cell(table));
}

void finish_gravest(struct cell *cell, const struct column *column, const struct row *row)
{
	struct outcome gravest;

	if (!find_gravest(&gravest, column, row) || gravest.diff == 0)
		return;

	const struct side *side = &row->table->comparison->sides.at[gravest.pair.variant];

	cell->kind = CELL_NUMBER;
	cell->value = gravest.pair.variant;
	if (side->named && !column->style->separated &&
	    text_width(span_of(side->label)) <= LONGEST_LABEL)
		cell->text = side->label;
}

void finish_gravest_diff(struct cell *cell, const struct column *column, const struct row *row)
{
	struct outcome gravest;

	if (!find_gravest(&gravest, column, row) || isnan(gravest.diff))
		return;
	cell->kind = CELL_NUMBER;
	cell->value = gravest.diff;
	cell->tone = tone_of(gravest, row);
}

void finish_gravest_change(struct cell *cell, const struct column *column, const struct row *row)
{
	struct outcome gravest;

	if (!find_gravest(&gravest, column, row))
		return;

	bool before = row_measure(row, gravest.pair.base, column->scope);
	bool after = row_measure(row, gravest.pair.variant, column->scope);

	cell->value = 100 * gravest.diff / gravest.before;
	cell->kind = isfinite(cell->value) ? CELL_NUMBER : CELL_ABSENT;
	cell->tone = tone_of(gravest, row);
	if (before != after)
		cell->instead = after ? "new" : "gone";
}

void finish_gravest_verdict(struct cell *cell, const struct column *column, const struct row *row)
{
	struct column of_pair = *column;
	struct outcome gravest;

	if (!find_gravest(&gravest, column, row))
		return;
	of_pair.side = gravest.pair.variant;
	finish_verdict(cell, &of_pair, row);
	cell->footnote = NULL; /* the table of the pair has it, with its meaning */
	if (cell->kind == CELL_ABSENT || cell->value == gravest.verdict)
		return;
	/* It passed for its pair, but not among so many. */
	*cell = cell_text(verdict_name(gravest.verdict));
	cell->value = gravest.verdict;
	cell->tone = tone_of_verdict(gravest.verdict);
	cell->instead = column->style->released_words ? NULL : UNCLEAR;
}
