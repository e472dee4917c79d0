#include "tools/dft-diff/gate.h"

#include "ui/column/unit.h"

#include <math.h>

int gate_parse(struct gate *gate, const strlist *conditions, struct error *err)
{
	*gate = (struct gate){ 0 };
	array_for_each(condition, conditions) {
		if (!strcmp(*condition, "worse"))
			gate->worse = true;
		else if (!strcmp(*condition, "changed"))
			gate->changed = true;
		else if (!strcmp(*condition, "total"))
			gate->total = true;
		else
			return error_set(err,
					 "--fail-on: unknown condition '%s'; choose from: worse, "
					 "changed, total",
					 *condition);
	}
	return 0;
}

static int check_runs(const struct table *table, size_t side, struct error *err)
{
	if (table->sides[side].nr_runs >= RUNS_FOR_A_VERDICT)
		return 0;
	return error_set(err,
			 "--fail-on needs %d runs a side, and '%s' has %zu with %s; give them "
			 "as OLD... --vs NEW..., or use dft-record",
			 RUNS_FOR_A_VERDICT, table->comparison->sides.at[side].label,
			 table->sides[side].nr_runs, table->metric.name);
}

static void add_trip(strlist *trips, const struct row *row, struct side_pair pair,
		     enum verdict verdict)
{
	const struct table *table = row->table;
	const struct style readable = { 0 };
	number before = row_value(row, pair.base, pair.scope),
	       after = row_value(row, pair.variant, pair.scope);
	struct strbuf text = { 0 };

	strbuf_addf(&text, "%s: %s%s", verdict_name(verdict), row->key ? "" : "total ",
		    table->metric.name);
	if (row->key) {
		strbuf_addstr(&text, " of ");
		row_describe_key(row, &text);
	}
	if (!isnan(before) && !isnan(after)) {
		strbuf_addstr(&text, ", from ");
		unit_format(&text, unit_named(table->metric.unit), before, false, &readable);
		strbuf_addstr(&text, " to ");
		unit_format(&text, unit_named(table->metric.unit), after, false, &readable);
	}
	if (table->nr_sides > 2)
		strbuf_addf(&text, " in '%s'", table->comparison->sides.at[pair.variant].label);
	array_push(trips, strbuf_detach(&text));
}

static int judge_pair(struct gate *gate, const struct table *table, struct side_pair pair,
		      strlist *trips, struct error *err)
{
	if (check_runs(table, pair.base, err) < 0 || check_runs(table, pair.variant, err) < 0)
		return -1;
	if (gate->total && row_judgement(table->total, pair).verdict == VERDICT_WORSE)
		add_trip(trips, table->total, pair, VERDICT_WORSE);
	array_for_each(row, &table->entries) {
		enum verdict verdict = row_judgement(*row, pair).verdict;

		gate->nr_tested += verdict != VERDICT_UNTESTED;
		if ((gate->worse && verdict == VERDICT_WORSE) ||
		    (gate->changed && verdict == VERDICT_CHANGED))
			add_trip(trips, *row, pair, verdict);
	}
	return 0;
}

static int judge_table(struct gate *gate, const struct table *table,
		       const struct view_options *options, strlist *trips, struct error *err)
{
	if (!gate->worse && !gate->changed && !gate->total)
		return 0;
	if (table->nr_sides == 1)
		return error_set(err, "--fail-on compares two sides, and --report has one");
	if (options->pair.chosen)
		return judge_pair(gate, table,
				  (struct side_pair){ options->pair.base, options->pair.variant,
						      options->scope },
				  trips, err);
	for (struct side_pair pair = { 0, 1, options->scope }; pair.variant < table->nr_sides;
	     pair.variant++)
		if (judge_pair(gate, table, pair, trips, err) < 0)
			return -1;
	return 0;
}

int gate_judge(struct gate *gate, const table_list *tables, const struct view_options *options,
	       strlist *trips, struct error *err)
{
	/* Rows that do not add up have no verdicts, but those behind their total do. */
	array_for_each(table, tables)
		if (judge_table(gate, (*table)->total->table, options, trips, err) < 0)
			return -1;
	if ((gate->worse || gate->changed) && !gate->nr_tested)
		return error_set(err, "--fail-on: no row was tested, so the gate could not trip; "
				      "check the filters and --min-share");
	return 0;
}
