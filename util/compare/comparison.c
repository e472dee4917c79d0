#include "util/compare/comparison.h"

struct table *comparison_find_table(const struct comparison *comparison, const char *metric)
{
	array_for_each(table, &comparison->tables)
		if (!strcmp((*table)->metric.name, metric))
			return *table;
	array_for_each(table, &comparison->tables)
		if (!strcmp(metric_meaning(&(*table)->metric), metric))
			return *table;
	return NULL;
}

struct table *comparison_table_with_stacks(const struct comparison *comparison)
{
	array_for_each(table, &comparison->tables)
		if ((*table)->calls)
			return *table;
	return NULL;
}

const struct row *row_in_metric(const struct row *row, const char *metric)
{
	const struct table *other = comparison_find_table(row->table->comparison, metric);

	if (row->links)
		array_for_each(twin, &row->links->twins)
			if (!strcmp(row_metric(*twin)->name, metric))
				return *twin;
	if (other && row->role == ROW_TOTAL)
		return other->total;
	if (other && row->role == ROW_ENTRY && other->keys == row->table->keys)
		return table_find_entry(other, row->key_id);
	if (other && row_is_net(row))
		array_for_each(net, &other->nets)
			if ((*net)->key_id == row->key_id)
				return *net;
	return NULL;
}

/* The row that has the time of its recursive calls, or NULL. */
static const struct row *recursive_calls(const struct row *row)
{
	if (row->role != ROW_ENTRY || row_metric(row)->kind != METRIC_OVERLAPPING ||
	    key_layout_find(&row->table->keys->layout, FIELD_NAME) < 0)
		return NULL;
	return row_in_metric(row, METRIC_RECURSIVE);
}

number row_recursive_time(const struct row *row, size_t side)
{
	const struct table_side *own = &row->table->sides[side];
	const struct row *inner = recursive_calls(row);

	/* Only the runs that have recursion have that metric. */
	return inner && own->nr_runs ? accum_sum(row_pooled(inner, side, SCOPE_SELF)) /
					       (own->nr_runs * own->divisor)
				     : 0;
}

bool row_is_recursive(const struct row *row)
{
	const struct row *inner = recursive_calls(row);

	if (inner)
		row_for_each_side(side, inner)
			if (row_recursive_time(row, side) > 0)
				return true;
	return false;
}

void comparison_clear(struct comparison *comparison)
{
	struct key_layout layout = comparison->keys.layout;

	array_for_each(table, &comparison->tables) {
		table_calls_free((*table)->calls);
		table_free(*table);
	}
	array_release(&comparison->tables);
	call_tree_release(&comparison->calls);
	array_for_each(family, &comparison->families)
		array_release(&family->keys);
	array_release(&comparison->families);
	key_set_release(&comparison->keys);
	comparison->keys = (struct key_set){ .layout = layout };
}

void comparison_release(struct comparison *comparison)
{
	comparison_clear(comparison);
	key_set_release(&comparison->run_keys);
	side_list_release(&comparison->sides);
	causes_release(&comparison->causes);
	rename_list_release(&comparison->renames);
	strlist_release(&comparison->warnings);
	strlist_release(&comparison->notices);
}
