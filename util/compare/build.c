#include "util/compare/build.h"

#include "util/base/alloc.h"
#include "util/compare/doubts.h"

/* Gathers each metric of some sides once, as the series of an otherwise empty hist. */
static void gather_metrics(struct hist *metrics, const struct side *sides, size_t nr_sides)
{
	for (size_t side = 0; side < nr_sides; side++)
		array_for_each(run, &sides[side].runs)
			array_for_each(series, &run->series)
				hist_add_metric(metrics, &series->metric);
}

static void list_metrics(const struct side *side, struct strbuf *out)
{
	struct hist metrics = { 0 };

	gather_metrics(&metrics, side, 1);
	strbuf_addf(out, "'%s' has ", side->label);
	array_for_each(series, &metrics.series)
		strbuf_addf(out, "%s%s (%s)", series == metrics.series.at ? "" : ", ",
			    metric_meaning(&series->metric), series->metric.unit);
	hist_release(&metrics);
}

static int check_shared_metric(const struct side *baseline, const struct side *variant,
			       struct error *err)
{
	struct strbuf lists = { 0 };

	array_for_each(run, &baseline->runs)
		array_for_each(series, &run->series)
			if (side_runs_with(variant, &series->metric))
				return 0;
	list_metrics(baseline, &lists);
	strbuf_addstr(&lists, "; ");
	list_metrics(variant, &lists);
	error_format(err, "the sides measure different things: %s", strbuf_str(&lists));
	strbuf_release(&lists);
	return -1;
}

/* A table needs the baseline and, if there are variants, one of them. */
static bool is_comparable(const side_list *sides, const struct metric *metric)
{
	size_t nr_having = 0;

	array_for_each(side, sides)
		nr_having += side_runs_with(side, metric) > 0;
	return metric->prominence == METRIC_AUXILIARY ||
	       (side_runs_with(&sides->at[0], metric) && nr_having >= MIN(sides->nr, 2));
}

static struct table *blank_table(struct comparison *comparison, const struct key_set *keys,
				 const struct metric *metric)
{
	struct table *table = must_calloc(1, sizeof(*table));

	table->comparison = comparison;
	table->keys = keys;
	table->metric = metric_copy(metric, &table->storage);
	table->nr_sides = comparison->sides.nr;
	table->sides = arena_alloc(&table->storage, table->nr_sides * sizeof(*table->sides));
	return table;
}

/* Call it for each side in order. */
static void set_side(struct table *table, size_t side, size_t nr_runs, number work)
{
	table->sides[side] = (struct table_side){
		.nr_runs = nr_runs,
		.first_run = table->nr_runs,
		.divisor = work > 0 ? work : 1,
	};
	table->nr_runs += nr_runs;
}

static struct table *new_table(struct comparison *comparison, const struct metric *metric)
{
	struct table *table = blank_table(comparison, &comparison->keys, metric);
	bool has_stacks = false;

	for (size_t i = 0; i < table->nr_sides; i++) {
		const struct side *side = &comparison->sides.at[i];

		set_side(table, i, side_runs_with(side, metric), side->work);
		array_for_each(run, &side->runs) {
			const struct run_series *series = run_find_series(run, metric);

			has_stacks |= series && series->costs.nr;
		}
	}
	if (has_stacks)
		call_tree_begin(table, &comparison->calls);
	table->total = table_new_row(table, NO_ID, ROW_TOTAL);
	return table;
}

/* Turns the store's ids into those of the comparison. They may differ from side to side. */
struct translation {
	const struct store *store;
	uint32_t *keys; /* by the store's key */
	struct stack_map nodes;
	struct stacks stacks; /* the paired stacks of all sides so far */
};

static uint32_t paired_node(struct translation *ids, uint32_t node)
{
	const id_list *missing = stack_map_missing(&ids->nodes, &ids->store->stacks, node);

	for (size_t i = missing->nr; i--;) {
		struct stack_node own = stacks_node(&ids->store->stacks, missing->at[i]);

		stack_map_set(&ids->nodes, missing->at[i],
			      stacks_push(&ids->stacks, stack_map_get(&ids->nodes, own.parent),
					  ids->keys[own.key]));
	}
	return stack_map_get(&ids->nodes, node);
}

static void add_series(struct table *table, size_t side, size_t run,
		       const struct run_series *series, struct translation *ids, bool relative)
{
	struct accum total = { 0 };

	table->sides[side].nr_filtered_out += series->filtered_out.count;
	if (!relative && series->filtered_out.count)
		accum_merge(&total, &series->filtered_out);
	array_for_each(entry, &series->entries) {
		if (!entry->accum.count)
			continue;
		row_add(table_entry(table, ids->keys[entry->key]), side, SCOPE_SELF, run,
			&entry->accum);
		accum_merge(&total, &entry->accum);
	}
	if (table->metric.kind != METRIC_LEVEL)
		row_add(table->total, side, SCOPE_SELF, run, &total);
	accum_release(&total);
	array_for_each(cost, &series->costs)
		call_tree_add_cost(table, paired_node(ids, cost->node),
				   table->sides[side].first_run + run, cost);
}

static void add_side(struct table *table, size_t side, struct translation *ids, bool relative)
{
	size_t nr_added = 0;

	array_for_each(run, &table->comparison->sides.at[side].runs) {
		const struct run_series *series = run_find_series(run, &table->metric);

		if (series)
			add_series(table, side, nr_added++, series, ids, relative);
	}
}

/* Returns the paired stacks that the costs of the tables refer to. */
static struct stacks add_sides(struct comparison *comparison, const key_map_list *maps,
			       bool relative)
{
	struct translation ids = { sides_store(&comparison->sides) };

	ids.keys = must_calloc(dict_size(&ids.store->keys), sizeof(*ids.keys));
	for (size_t side = 0; side < maps->nr; side++) {
		array_for_each(key, &maps->at[side])
			ids.keys[key->stored] = key->paired;
		stack_map_clear(&ids.nodes);
		array_for_each(table, &comparison->tables)
			add_side(*table, side, &ids, relative);
	}
	free(ids.keys);
	stack_map_release(&ids.nodes);
	return ids.stacks;
}

static void fill_tables(struct comparison *comparison, const key_map_list *maps, bool relative)
{
	struct stacks stacks = add_sides(comparison, maps, relative);
	uint32_t *ids = call_tree_build(&comparison->calls, &stacks, comparison->keys.keys.nr);

	stacks_release(&stacks);
	array_for_each(table, &comparison->tables)
		if ((*table)->calls)
			call_tree_finish(*table, ids, relative);
	free(ids);
}

static void scale_to_baseline(struct table *table)
{
	number baseline = row_value(table->total, 0, SCOPE_SELF);

	for (size_t side = 1; side < table->nr_sides; side++) {
		number variant = row_value(table->total, side, SCOPE_SELF);

		if (baseline > 0 && variant > 0)
			table->sides[side].divisor = variant / baseline;
	}
}

/* Levels, such as the times of benchmarks, do not add up to a total. */
static void warn_of_unscaled(struct comparison *comparison)
{
	struct strbuf names = { 0 };

	array_for_each(table, &comparison->tables)
		if ((*table)->metric.kind == METRIC_LEVEL)
			strbuf_add_item(&names, (*table)->metric.name);
	if (names.len)
		strlist_addf(&comparison->warnings,
			     "--per total was not applied to %s, whose rows do not add up to a "
			     "total; to divide each side by a number, use --per N,M",
			     names.at);
	strbuf_release(&names);
}

/* The tables are in the order of the metrics, though not every metric has one. */
static void review_tables(struct comparison *comparison, const struct hist *metrics, bool per_total)
{
	size_t next = 0;

	array_for_each(series, &metrics->series) {
		warn_of_gaps(comparison, &series->metric);
		if (!is_comparable(&comparison->sides, &series->metric))
			continue;

		struct table *table = comparison->tables.at[next++];

		if (per_total)
			scale_to_baseline(table);
		warn_of_runs(comparison, table);
		if (next == 1)
			warn_of_blind_spots(comparison, table);
	}
	if (per_total)
		warn_of_unscaled(comparison);
}

int comparison_tabulate(struct comparison *comparison, const struct comparison_options *options,
			struct error *err)
{
	side_list *sides = &comparison->sides;
	key_map_list maps = { 0 };
	struct hist metrics = { 0 };

	if (!sides->at)
		return error_set(err, "there is nothing to compare");
	for (size_t side = 1; side < sides->nr; side++) {
		if (check_shared_metric(&sides->at[0], &sides->at[side], err) < 0)
			return -1;
		warn_of_facts(comparison, &sides->at[side]);
	}
	comparison->rules = options->rules;
	pair_keys(&comparison->keys, &maps, sides, &options->pairing, &comparison->warnings);
	warn_of_empty_fields(comparison);
	gather_metrics(&metrics, sides->at, sides->nr);
	array_for_each(series, &metrics.series)
		if (is_comparable(sides, &series->metric))
			array_push(&comparison->tables, new_table(comparison, &series->metric));
	fill_tables(comparison, &maps, options->relative);
	review_tables(comparison, &metrics, options->per_total);
	hist_release(&metrics);
	key_map_list_release(&maps);
	return 0;
}

void comparison_return_runs(struct comparison *comparison)
{
	array_for_each(side, &comparison->sides)
		array_release(&side->runs);
}

int comparison_build(struct comparison *comparison, const struct comparison_options *options,
		     struct error *err)
{
	int ret = comparison_tabulate(comparison, options, err);

	comparison_return_runs(comparison);
	return ret;
}

struct table *comparison_add_table_like(const struct table *model, const struct key_set *keys,
					const char *name)
{
	struct metric metric = model->metric;

	metric.name = name;
	struct table *table = blank_table(model->comparison, keys, &metric);

	for (size_t side = 0; side < table->nr_sides; side++)
		set_side(table, side, model->sides[side].nr_runs, 0);
	table->total = model->total;
	array_push(&model->comparison->tables, table);
	return table;
}

struct table *comparison_add_table_of_values(struct comparison *comparison,
					     const struct key_set *keys,
					     const struct metric *metric)
{
	struct table *table = blank_table(comparison, keys, metric);

	for (size_t side = 0; side < table->nr_sides; side++)
		set_side(table, side, 1, 0);
	table->total = table_new_row(table, NO_ID, ROW_TOTAL);
	array_push(&comparison->tables, table);
	return table;
}

static uint32_t add_run_key(struct key_set *keys, const char *name)
{
	const char **values = arena_alloc(&keys->storage, sizeof(*values));

	*values = name;
	key_layout_add_id(&keys->layout, FIELD_MEASURE);
	array_push(&keys->keys, (struct key){ values });
	return (uint32_t)keys->keys.nr - 1;
}

struct table *comparison_add_run_table(struct comparison *comparison, const struct metric *metric,
				       const number *values, const size_t *nr_runs, bool per_work)
{
	struct table *table = blank_table(comparison, &comparison->run_keys, metric);
	const struct side *sides = comparison->sides.at;

	for (size_t side = 0; side < table->nr_sides; side++)
		set_side(table, side, nr_runs[side], per_work ? sides[side].work : 0);
	table->usual_columns = "baseline,variant,diff,change,verdict";
	table->total = table_new_row(table, NO_ID, ROW_TOTAL);

	struct row *entry = table_entry(table, add_run_key(&comparison->run_keys, metric->name));

	for (size_t side = 0; side < table->nr_sides; side++) {
		for (size_t run = 0; run < nr_runs[side]; run++) {
			struct accum value = { 0 };

			accum_add(&value, *values++, true);
			row_add(entry, side, SCOPE_SELF, run, &value);
			row_add(table->total, side, SCOPE_SELF, run, &value);
			accum_release(&value);
		}
	}
	array_push(&comparison->tables, table);
	return table;
}
