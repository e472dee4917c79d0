#include "tools/dft-diff/split.h"

#include "util/hist/outliers.h"

#define MOST_SHOWN_SIDES 4
#define MOST_NAMED 5

static void add_remark(struct table *table, const char *field, const struct outlier *outlier)
{
	const struct row *row = outlier->row;
	const struct style readable = { 0 };
	struct unit unit = unit_named(row->table->metric.unit);
	struct strbuf text = { 0 };

	strbuf_addf(&text, "  %s %s: ", field, table->comparison->sides.at[outlier->side].label);
	row_describe_key(row, &text);
	strbuf_addstr(&text, " has ");
	unit_format(&text, unit, row_value(row, outlier->side, SCOPE_SELF), false, &readable);
	strbuf_addstr(&text, ", against a median of ");
	unit_format(&text, unit, outlier->row_median, false, &readable);
	array_push(&table->remarks, strbuf_detach(&text));
}

void split_lead_with_outliers(struct table *table, const char *field, struct view_options *options)
{
	if (table->nr_sides <= MOST_SHOWN_SIDES)
		return;
	outlier_list outliers = rank_outliers(table->tree ? table->total->table : table);

	strlist_addf(&table->remarks, "Furthest from the rest, of %zu sides:", table->nr_sides);
	array_for_each(outlier, &outliers)
		if (outlier < outliers.at + MOST_NAMED && outlier->row)
			add_remark(table, field, outlier);
	if (!options->pair.chosen && outliers.at) {
		strlist_addf(
			&table->remarks,
			"Below, the furthest against the most typical; --sides N,M shows others");
		options->pair.chosen = true;
		options->pair.base = array_last(&outliers).side;
		options->pair.variant = outliers.at[0].side;
	}
	array_release(&outliers);
}
