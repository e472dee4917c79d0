#include "tools/dft-diff/gate.h"

#include "ui/column/verdicts.h"
#include "ui/report/answer/causes.h"

#include <math.h>

static const struct {
	const char *name;
	const char *cost; /* the metric whose total it judges; NULL for the tables of the report */
} conditions[NR_CONDITIONS] = {
	[FAIL_ON_WORSE] = { "worse" },
	[FAIL_ON_CHANGED] = { "changed" },
	[FAIL_ON_TOTAL] = { "total" },
	[FAIL_ON_UNCLEAR] = { UNCLEAR },
	[FAIL_ON_WALL] = { "wall", METRIC_WALL_TIME },
	[FAIL_ON_MEMORY] = { "memory", METRIC_PEAK_MEMORY },
};

static int refuse_condition(const char *name, struct error *err)
{
	struct strbuf names = { 0 };

	for (enum condition condition = 0; condition < NR_CONDITIONS; condition++)
		strbuf_add_item(&names, conditions[condition].name);
	error_format(err, "--fail-on: unknown condition '%s'; choose from: %s", name, names.at);
	strbuf_release(&names);
	return -1;
}

int gate_parse(struct gate *gate, const strlist *names, struct error *err)
{
	*gate = (struct gate){ 0 };
	array_for_each(name, names) {
		enum condition condition = 0;

		while (condition < NR_CONDITIONS && strcmp(*name, conditions[condition].name) != 0)
			condition++;
		if (condition == NR_CONDITIONS)
			return refuse_condition(*name, err);
		gate->on[condition] = true;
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

/* A line has its number in the variant, unless it was removed. */
static void describe_line(const struct row *row, struct strbuf *out)
{
	const struct key_layout *layout = &row->table->keys->layout;
	const char *old = row->key[key_layout_find(layout, FIELD_OLD)];
	const char *new = row->key[key_layout_find(layout, FIELD_NEW)];
	struct span text = span_trim(span_of(row->key[key_layout_find(layout, FIELD_TEXT)]));

	strbuf_addstr(out, row->table->annotated);
	if (*new || *old)
		strbuf_addf(out, " at %s%s", *new ? "" : "the baseline's ", *new ? new : old);
	strbuf_addf(out, " '%.*s'", SPAN_ARGS(text));
}

static void add_trip(strlist *trips, const struct row *row, struct side_pair pair, const char *word)
{
	const struct table *table = row->table;
	const struct style readable = { 0 };
	number before = row_value(row, pair.base, pair.scope),
	       after = row_value(row, pair.variant, pair.scope);
	struct strbuf text = { 0 };

	strbuf_addf(&text, "%s: %s%s", word, row->key ? "" : "total ", table->metric.name);
	if (row->key && !table_is_of_runs(table)) {
		strbuf_addstr(&text, " of ");
		(table->annotated ? describe_line : row_describe_key)(row, &text);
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

static bool trips_on(const struct gate *gate, const struct row *row, enum verdict verdict,
		     bool on_worse)
{
	return (on_worse && verdict == VERDICT_WORSE) ||
	       (gate->on[FAIL_ON_CHANGED] && verdict == VERDICT_CHANGED && row->role != ROW_TOTAL);
}

/* `on_worse` stands for the condition that applies to a row of this kind. */
static void judge_row(struct gate *gate, const struct row *row, struct side_pair pair,
		      size_t nr_variants, bool on_worse, strlist *trips)
{
	enum verdict verdict = row_verdict_among(row, pair, nr_variants);

	if (trips_on(gate, row, verdict, on_worse))
		add_trip(trips, row, pair, verdict_name(verdict));
	else if (gate->on[FAIL_ON_UNCLEAR] && row_is_unclear_among(row, pair, nr_variants))
		add_trip(trips, row, pair, UNCLEAR);
	else if (trips_on(gate, row, row_judgement(row, pair).verdict, on_worse))
		gate->nr_excused++;
}

/* The most extreme pair of many sides had as many chances of a false alarm as all of them. */
static size_t nr_chances(const struct gate *gate, const struct table *table,
			 const struct view_options *options)
{
	return gate->pair_is_extreme ? table->nr_sides - 1 : options_nr_variants(options, table);
}

static int judge_table(struct gate *gate, const struct table *table,
		       const struct view_options *options, strlist *trips, struct error *err)
{
	struct side_pair pair = { 0, 1, options->scope };
	size_t end = table->nr_sides, nr_variants = nr_chances(gate, table, options);

	if (table->nr_sides == 1)
		return error_set(err, "--fail-on compares two sides, and --report has one");
	if (options->pair.chosen) {
		pair = (struct side_pair){ options->pair.base, options->pair.variant,
					   options->scope };
		end = pair.variant + 1;
	}
	for (; pair.variant < end; pair.variant++) {
		if (check_runs(table, pair.base, err) < 0 ||
		    check_runs(table, pair.variant, err) < 0)
			return -1;
		/* The one row of a whole run is its total. */
		if (!table_is_of_runs(table))
			judge_row(gate, table->total, pair, nr_variants, gate->on[FAIL_ON_TOTAL],
				  trips);
		array_for_each(row, &table->entries) {
			gate->nr_tested += row_judgement(*row, pair).verdict != VERDICT_UNTESTED;
			judge_row(gate, *row, pair, nr_variants,
				  gate->on[FAIL_ON_WORSE] ||
					  (gate->on[FAIL_ON_TOTAL] && table_is_of_runs(table)),
				  trips);
		}
	}
	return 0;
}

static bool names_a_cost(const struct gate *gate)
{
	return gate->on[FAIL_ON_WALL] || gate->on[FAIL_ON_MEMORY];
}

/* A gate that has a cost to judge goes on without the profile. */
static int do_without_profile(const struct gate *gate, strlist *warnings, struct error *err)
{
	if (!names_a_cost(gate))
		return error_set(err, "--fail-on: the runs were only timed, so use the conditions "
				      "wall and memory");
	if (gate->on[FAIL_ON_WORSE] || gate->on[FAIL_ON_CHANGED] || gate->on[FAIL_ON_TOTAL])
		strlist_addf(warnings, "the runs were only timed, so the gate judged no profile");
	return 0;
}

static int judge_report(struct gate *gate, const table_list *tables,
			const struct view_options *options, strlist *trips, struct error *err)
{
	bool of_rows = gate->on[FAIL_ON_WORSE] || gate->on[FAIL_ON_CHANGED];

	if (!of_rows && !gate->on[FAIL_ON_TOTAL] && !gate->on[FAIL_ON_UNCLEAR])
		return 0;
	array_for_each(table, tables) {
		/* The costs of whole runs have their own conditions, unless --metric chose them. */
		if (table_is_of_runs(*table) && !table_is_of_runs(tables->at[0]))
			continue;
		/* Rows that do not add up have no verdicts, but those behind their total do. */
		if (judge_table(gate, (*table)->total->table, options, trips, err) < 0)
			return -1;
	}
	if (of_rows && !gate->nr_tested)
		return error_set(err, "--fail-on: no row was tested, so the gate could not trip; "
				      "check the filters and --min-share");
	return 0;
}

/* Adds a line to `trips` if the cost is worse. One that was not measured is not. */
static int judge_cost(const struct comparison *comparison, enum condition condition,
		      bool or_unclear, const struct view_options *options, strlist *trips,
		      struct error *err)
{
	const struct table *table = comparison_find_table(comparison, conditions[condition].cost);
	struct gate total = { .on[FAIL_ON_TOTAL] = true, .on[FAIL_ON_UNCLEAR] = or_unclear };

	return table ? judge_table(&total, table, options, trips, err) : 0;
}

static void add_cause(strlist *trips, const struct causes *causes)
{
	struct strbuf text = { 0 };

	strbuf_addstr(&text, "cause: ");
	cause_title(causes, causes->list.at, &(struct style){ 0 }, 0, &text);
	cause_whereabouts(causes, causes->list.at, true, &text);
	array_push(trips, strbuf_detach(&text));
}

int gate_judge(struct gate *gate, const table_list *tables, const struct view_options *options,
	       strlist *trips, strlist *warnings, struct error *err)
{
	const struct comparison *comparison = tables->at[0]->comparison;
	bool is_set = false;

	for (enum condition condition = 0; condition < NR_CONDITIONS; condition++)
		is_set |= gate->on[condition];
	if (!is_set)
		return 0;
	if ((table_is_of_runs(comparison->tables.at[0])
		     ? do_without_profile(gate, warnings, err)
		     : judge_report(gate, tables, options, trips, err)) < 0)
		return -1;
	for (enum condition condition = 0; condition < NR_CONDITIONS; condition++) {
		const char *cost = conditions[condition].cost;

		if (!cost || !gate->on[condition])
			continue;
		if (!comparison_find_table(comparison, cost))
			return error_set(err,
					 "--fail-on %s: the runs have no %s; dft-record keeps it "
					 "in its folder%s",
					 conditions[condition].name, cost,
					 comparison->rules.paired
						 ? ", but cannot measure it in a duet"
						 : "");
		if (judge_cost(comparison, condition, gate->on[FAIL_ON_UNCLEAR], options, trips,
			       err) < 0)
			return -1;
	}
	if (!trips->nr && gate->nr_excused)
		strlist_addf(warnings,
			     "the gate passed, since no change is significant among %zu variants; "
			     "--sides judges one pair alone",
			     nr_chances(gate, tables->at[0], options));
	if (trips->nr && comparison->causes.is_sure)
		add_cause(trips, &comparison->causes);
	for (enum condition condition = 0; condition < NR_CONDITIONS && !trips->nr; condition++) {
		strlist worse = { 0 };

		if (conditions[condition].cost)
			judge_cost(comparison, condition, false, options, &worse, err);
		array_for_each(line, &worse)
			strlist_addf(warnings, "the gate passed without --fail-on %s; %s",
				     conditions[condition].name, *line);
		strlist_release(&worse);
	}
	return 0;
}
