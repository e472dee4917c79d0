#include "util/compare/table.h"

#include "util/comparator/comparator.h"
#include "util/compare/call-tree.h"

#include <math.h>

const char *relation_name(enum relation relation)
{
	static const char *const names[] = { "members", "callees", "callers" };

	return names[relation];
}

const struct measure *row_measure(const struct row *row, size_t side, enum scope scope)
{
	const struct measure *measure = &row->measures[scope][side];

	return measure->pooled.count ? measure : NULL;
}

static number missing_value(const struct table *table, size_t side)
{
	return table->metric.kind == METRIC_LEVEL || !table->sides[side].nr_runs ? NAN : 0;
}

/* Exact where the quotient is an integer, and otherwise a double, as in expressions. */
static number divide(number dividend, number divisor)
{
	number quotient = dividend / divisor;

	return number_is_whole(quotient) ? quotient : (double)quotient;
}

number row_value(const struct row *row, size_t side, enum scope scope)
{
	const struct table *table = row->table;
	const struct measure *measure = row_measure(row, side, scope);

	if (row->values)
		return row->values[side];
	if (!measure)
		return missing_value(table, side);
	number nr_runs = table->metric.kind == METRIC_LEVEL ? measure->pooled.count
							    : table->sides[side].nr_runs;

	return divide(accum_sum(&measure->pooled), nr_runs * table->sides[side].divisor);
}

run_values row_runs(const struct row *row, size_t side, enum scope scope)
{
	const struct measure *measure = row_measure(row, side, scope);
	const struct table_side *own = &row->table->sides[side];
	run_values values = { 0 };

	for (size_t run = 0; run < own->nr_runs && !row->values; run++) {
		number value = measure ? measure->runs[run] : missing_value(row->table, side);

		if (!isnan(value))
			array_push(&values, (double)(value / own->divisor));
	}
	return values;
}

void row_add_runs(const struct row *row, size_t side, enum scope scope, struct accum *out,
		  bool sketched)
{
	run_values values = row_runs(row, side, scope);

	array_for_each(value, &values)
		accum_add(out, *value, sketched);
	array_release(&values);
}

static struct row *find_entry(const struct table *table, uint32_t key_id)
{
	return key_id < table->by_key.nr ? table->by_key.at[key_id] : NULL;
}

void row_describe_key(const struct row *row, struct strbuf *out)
{
	size_t start = out->len;

	for (size_t field = 0; row->key && field < row->table->keys->layout.nr; field++)
		if (*row->key[field])
			strbuf_addf(out, "%s%s", out->len > start ? " " : "", row->key[field]);
	if (!row->key)
		strbuf_addstr(out, "all");
}

bool row_is_entry(const struct row *row)
{
	return row == find_entry(row->table, row->key_id);
}

const struct row *row_in_metric(const struct row *row, const char *metric)
{
	const struct table *other = comparison_find_table(row->table->comparison, metric);

	if (other && row == row->table->total)
		return other->total;
	if (other && row_is_entry(row))
		return find_entry(other, row->key_id);
	return NULL;
}

const row_list *row_children(struct row *row, enum relation relation)
{
	static const row_list none;

	if (relation == RELATION_MEMBERS)
		return row == row->table->total ? &row->table->entries : &row->members;
	return row->table->calls ? call_tree_children(row, relation) : &none;
}

struct row *table_new_row(struct table *table, uint32_t key_id)
{
	struct row *row = arena_alloc(&table->storage, sizeof(*row));
	size_t size = table->nr_sides * sizeof(struct measure);

	row->table = table;
	row->metric = &table->metric;
	row->key = key_id == NO_ID ? NULL : table->keys->keys.at[key_id].values;
	row->key_id = key_id;
	row->id = (uint32_t)table->all_rows.nr;
	row->measures[SCOPE_SELF] = arena_alloc(&table->storage, size);
	row->measures[SCOPE_INCLUSIVE] = table->calls && row->key
						 ? arena_alloc(&table->storage, size)
						 : row->measures[SCOPE_SELF];
	array_push(&table->all_rows, row);
	return row;
}

struct row *table_entry(struct table *table, uint32_t key_id)
{
	array_extend(&table->by_key, (size_t)key_id + 1);
	if (!table->by_key.at[key_id]) {
		table->by_key.at[key_id] = table_new_row(table, key_id);
		array_push(&table->entries, table->by_key.at[key_id]);
	}
	return table->by_key.at[key_id];
}

void row_add(struct row *row, size_t side, enum scope scope, size_t run, const struct accum *part)
{
	struct table *table = row->table;
	struct measure *measure = &row->measures[scope][side];
	size_t nr_runs = table->sides[side].nr_runs;

	if (!part->count)
		return;
	if (!measure->runs) {
		measure->runs = arena_alloc(&table->storage, nr_runs * sizeof(number));
		for (size_t i = 0; i < nr_runs; i++)
			measure->runs[i] = missing_value(table, side);
	}
	if (table->metric.kind == METRIC_LEVEL) {
		measure->runs[run] = divide(accum_sum(part), part->count);
		accum_add(&measure->pooled, measure->runs[run], true);
	} else {
		measure->runs[run] += accum_sum(part);
		accum_merge(&measure->pooled, part);
	}
}

void table_free(struct table *table)
{
	array_for_each(row, &table->all_rows) {
		for (size_t side = 0; side < table->nr_sides; side++)
			for (enum scope scope = 0; scope < NR_SCOPES; scope++)
				accum_release(&(*row)->measures[scope][side].pooled);
		branches_free((*row)->branches);
		array_release(&(*row)->members);
	}
	call_costs_free(table->calls);
	trial_free(table->trials);
	tree_free(table->tree);
	strlist_release(&table->remarks);
	strlist_release(&table->footer);
	array_release(&table->entries);
	array_release(&table->by_key);
	array_release(&table->all_rows);
	arena_release(&table->storage);
	free(table);
}
