#include "util/compare/table.h"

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

	if (row->stated)
		return row->stated[side];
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

	for (size_t run = 0; run < own->nr_runs && row_has_runs(row); run++) {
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

struct row *table_find_entry(const struct table *table, uint32_t key_id)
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

struct row *table_new_row(struct table *table, uint32_t key_id, enum row_role role)
{
	struct row *row = arena_alloc(&table->storage, sizeof(*row));
	size_t size = table->nr_sides * sizeof(struct measure);

	row->table = table;
	row->metric = &table->metric;
	row->key = key_id == NO_ID ? NULL : table->keys->keys.at[key_id].values;
	row->key_id = key_id;
	row->role = role;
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
		table->by_key.at[key_id] = table_new_row(table, key_id, ROW_ENTRY);
		array_push(&table->entries, table->by_key.at[key_id]);
	}
	return table->by_key.at[key_id];
}

struct links *row_links(struct row *row)
{
	if (!row->links)
		row->links = arena_alloc(&row->table->storage, sizeof(*row->links));
	return row->links;
}

void table_add_member(struct table *table, struct row *holder, struct row *member)
{
	row_list *members = holder ? &row_links(holder)->below[RELATION_MEMBERS] : &table->entries;

	array_push(members, member);
	row_links(member)->holder = holder;
	table->nested |= holder != NULL;
}

void findings_add(finding_list *findings, number amount, const char *format, ...)
{
	struct strbuf text = { 0 };
	va_list arguments;

	va_start(arguments, format);
	strbuf_vaddf(&text, format, arguments);
	va_end(arguments);
	array_push(findings, (struct finding){ amount, strbuf_detach(&text) });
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

static void row_release(struct row *row)
{
	for (size_t side = 0; side < row->table->nr_sides; side++)
		for (enum scope scope = 0; scope < NR_SCOPES; scope++)
			accum_release(&row->measures[scope][side].pooled);
	if (!row->links)
		return;
	for (enum relation relation = 0; relation < NR_RELATIONS; relation++)
		array_release(&row->links->below[relation]);
	array_release(&row->links->twins);
}

static void findings_release(finding_list *findings)
{
	array_for_each(finding, findings)
		free(finding->text);
	array_release(findings);
}

void table_free(struct table *table)
{
	array_for_each(row, &table->all_rows)
		row_release(*row);
	findings_release(&table->remarks);
	findings_release(&table->footer);
	array_release(&table->entries);
	array_release(&table->nets);
	array_release(&table->by_key);
	array_release(&table->all_rows);
	arena_release(&table->storage);
	free(table);
}
