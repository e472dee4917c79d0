#include "util/compare/doubts.h"

#include "util/base/alloc.h"
#include "util/pair/names.h"
#include "util/stats/inference.h"

#define OUTLIER_FACTOR 2
#define MANY_UNRESOLVED 0.1

void warn_of_facts(struct comparison *comparison, const struct side *variant)
{
	const struct side *baseline = &comparison->sides.at[0];

	for (enum fact_id id = 0; id < NR_FACTS; id++) {
		struct strbuf text = { 0 };

		if (!fact_types[id].must_agree ||
		    facts_agree(&baseline->facts, &variant->facts, id))
			continue;
		strbuf_addf(&text, "the sides may not be comparable: '%s' has ", baseline->label);
		facts_describe(&baseline->facts, id, &text);
		strbuf_addf(&text, ", '%s' has ", variant->label);
		facts_describe(&variant->facts, id, &text);
		array_push(&comparison->warnings, strbuf_detach(&text));
	}
}

void warn_of_gaps(struct comparison *comparison, const struct metric *metric)
{
	struct strbuf lacking = { 0 };

	array_for_each(side, &comparison->sides) {
		size_t nr_lacking = side->nr_runs - side_runs_with(side, metric);

		if (!nr_lacking)
			continue;
		strbuf_add_item(&lacking, "");
		if (nr_lacking < side->nr_runs)
			strbuf_addf(&lacking, "%zu of the %zu runs of ", nr_lacking, side->nr_runs);
		strbuf_addf(&lacking, "'%s'", side->label);
	}
	if (lacking.len && metric->prominence != METRIC_AUXILIARY)
		strlist_addf(&comparison->warnings, "%s was not recorded in %s", metric->name,
			     lacking.at);
	strbuf_release(&lacking);
}

void warn_of_empty_fields(struct comparison *comparison)
{
	const struct key_layout *layout = &comparison->keys.layout;
	/* Some traces have no categories, and the key has that field unasked. */
	field_set empty = key_set_empty_fields(&comparison->keys) & ~FIELD_BIT(FIELD_CAT);

	for (size_t i = 0; i < layout->nr; i++)
		if (empty & FIELD_BIT(layout->fields[i].id))
			strlist_addf(&comparison->warnings, "no record has the key '%s'%s",
				     layout->fields[i].name,
				     layout->fields[i].id == FIELD_PHASE
					     ? "; name the call that is one turn of the main loop "
					       "with --phase"
					     : "");
}

static bool is_unresolved(const struct row *row)
{
	for (size_t field = 0; field < row->table->keys->layout.nr; field++)
		if (!strcmp(row->key[field], UNRESOLVED) &&
		    row->table->keys->layout.fields[field].id != FIELD_PARENT)
			return true;
	return false;
}

/* What the entries of one side add up to. */
struct holdings {
	uint64_t nr_records;
	number unresolved;
};

static struct holdings *sum_holdings(const struct table *table)
{
	struct holdings *sides = must_calloc(table->nr_sides, sizeof(*sides));

	array_for_each(row, &table->entries) {
		row_for_each_side(side, *row) {
			sides[side].nr_records += row_pooled(*row, side, SCOPE_SELF)->count;
			if (is_unresolved(*row))
				sides[side].unresolved += row_value(*row, side, SCOPE_SELF);
		}
	}
	return sides;
}

void warn_of_blind_spots(struct comparison *comparison, const struct table *table)
{
	bool names_objects = key_layout_find(&table->keys->layout, FIELD_DSO) >= 0;
	struct holdings *sides = sum_holdings(table);

	for (size_t side = 0; side < table->nr_sides && table->entries.nr; side++) {
		number whole = row_value(table->total, side, SCOPE_SELF);
		number unresolved = sides[side].unresolved;

		if (!sides[side].nr_records && table->nr_sides > 1 &&
		    table->sides[side].nr_filtered_out)
			strlist_addf(&comparison->warnings,
				     "the filters keep nothing of '%s'; they take each side's own "
				     "names, before pairing",
				     comparison->sides.at[side].label);
		else if (!names_objects && whole > 0 && unresolved > MANY_UNRESOLVED * whole)
			strlist_addf(&comparison->warnings,
				     "%.0Lf%% of '%s' is unresolved; -s dso,symbol names the files "
				     "that need symbols",
				     100 * unresolved / whole, comparison->sides.at[side].label);
	}
	free(sides);
}

static void warn_of_outliers(struct comparison *comparison, const struct table *table, size_t index)
{
	const struct side *side = &comparison->sides.at[index];
	run_values totals = row_runs(table->total, index, SCOPE_SELF), sorted = totals;

	array_duplicate(&sorted);
	double median = totals.nr ? median_of(sorted.at, sorted.nr) : 0;

	for (size_t run = 0; run < totals.nr; run++)
		if (median > 0 && totals.at[run] > OUTLIER_FACTOR * median)
			strlist_addf(&comparison->warnings,
				     "run %zu ('%s') has %.1f times its side's median %s; the "
				     "machine may have been busy",
				     run + 1,
				     totals.nr == side->paths.nr ? side->paths.at[run]
								 : side->label,
				     totals.at[run] / median, table->metric.name);
	array_release(&totals);
	array_release(&sorted);
}

void warn_of_runs(struct comparison *comparison, const struct table *table)
{
	static const char within_file[] =
		"repetitions within one file cannot separate the code from "
		"the machine; interleave several runs of each side";

	for (size_t side = 0; side < table->nr_sides && table->metric.prominence == METRIC_PRIMARY;
	     side++) {
		warn_of_outliers(comparison, table, side);
		if (table->nr_sides > 1 && comparison->sides.at[side].paths.nr == 1 &&
		    table->sides[side].nr_runs >= RUNS_FOR_A_VERDICT &&
		    !strlist_has(&comparison->warnings, span_of(within_file)))
			strlist_add(&comparison->warnings, span_of(within_file));
	}
}
