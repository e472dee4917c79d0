#include "ui/report/stragglers.h"

#include "util/compare/outliers.h"

#include <math.h>

#define MOST_NAMED 5

static void add_remark(struct table *table, const char *field, const struct outlier *outlier)
{
	const struct row *row = outlier->row;
	const struct style readable = { 0 };
	struct unit unit = unit_named(row->table->metric.unit);
	struct strbuf text = { 0 };

	strbuf_addf(&text, "  %s %s (side %zu): ", field,
		    table->comparison->sides.at[outlier->side].label, outlier->side);
	row_describe_key(row, &text);
	strbuf_addstr(&text, " has ");
	unit_format(&text, unit, row_value(row, outlier->side, SCOPE_SELF), false, &readable);
	strbuf_addstr(&text, ", against a median of ");
	unit_format(&text, unit, outlier->row_median, false, &readable);
	array_push(&table->remarks, (struct finding){ NAN, strbuf_detach(&text) });
}

static void add_brief_remark(struct table *table, const char *field, const outlier_list *outliers)
{
	const struct side *sides = table->comparison->sides.at;
	struct strbuf text = { 0 };

	if (outliers->at[0].row)
		strbuf_addf(&text,
			    "of %zu sides, %s %s is furthest from the rest and %s the most typical",
			    outliers->nr, field, sides[outliers->at[0].side].label,
			    sides[array_last(outliers).side].label);
	else
		strbuf_addf(&text, "none of the %zu sides stands out", outliers->nr);
	table->brief_remark = arena_copy(&table->storage, strbuf_span(&text));
	strbuf_release(&text);
}

void lead_with_stragglers(struct table *table, const char *field, struct view_options *options)
{
	outlier_list outliers = rank_outliers(table);

	if (!outliers.at)
		return;
	/* None does if the sides are alike, or share no rows. */
	bool stands_out = outliers.at[0].row;

	if (stands_out)
		findings_add(&table->remarks, NAN,
			     "Furthest from the rest, of %zu sides:", outliers.nr);
	else
		findings_add(&table->remarks, NAN,
			     "None of the %zu sides stands out in a row that they share",
			     outliers.nr);
	array_for_each(outlier, &outliers)
		if (outlier < outliers.at + MOST_NAMED && outlier->row)
			add_remark(table, field, outlier);
	if (!options->pair.chosen) {
		options->pair = outliers_pair(&outliers);

		findings_add(&table->remarks, NAN,
			     "Below, side %zu against %sside %zu; --sides N,M shows others",
			     options->pair.variant, stands_out ? "the most typical, " : "",
			     options->pair.base);
	}
	add_brief_remark(table, field, &outliers);
	array_release(&outliers);
}
