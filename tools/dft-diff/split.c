#include "tools/dft-diff/split.h"

#include "util/compare/outliers.h"

#define MOST_SHOWN_SIDES 4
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
	array_push(&table->remarks, strbuf_detach(&text));
}

/* Empty if all the sides can be shown. */
static outlier_list find_outliers(const struct table *table)
{
	if (table->nr_sides <= MOST_SHOWN_SIDES)
		return (outlier_list){ 0 };
	return rank_outliers(table->tree ? table->total->table : table);
}

static struct side_pair extremes(const outlier_list *outliers)
{
	return (struct side_pair){ .base = array_last(outliers).side,
				   .variant = outliers->at[0].side };
}

bool split_choose_pair(const struct table *table, struct side_pair *pair)
{
	outlier_list outliers = find_outliers(table);

	if (!outliers.at)
		return false;
	*pair = extremes(&outliers);
	array_release(&outliers);
	return true;
}

void split_lead_with_outliers(struct table *table, const char *field, struct view_options *options)
{
	outlier_list outliers = find_outliers(table);

	if (!outliers.at)
		return;
	/* None does if the sides are alike, or share no rows. */
	bool stands_out = outliers.at[0].row;

	if (stands_out)
		strlist_addf(&table->remarks,
			     "Furthest from the rest, of %zu sides:", table->nr_sides);
	else
		strlist_addf(&table->remarks,
			     "None of the %zu sides stands out in a row that they share",
			     table->nr_sides);
	array_for_each(outlier, &outliers)
		if (outlier < outliers.at + MOST_NAMED && outlier->row)
			add_remark(table, field, outlier);
	if (!options->pair.chosen) {
		struct side_pair pair = extremes(&outliers);

		strlist_addf(&table->remarks,
			     "Below, side %zu against %sside %zu; --sides N,M shows others",
			     pair.variant, stands_out ? "the most typical, " : "", pair.base);
		options->pair.chosen = true;
		options->pair.base = pair.base;
		options->pair.variant = pair.variant;
	}
	array_release(&outliers);
}
