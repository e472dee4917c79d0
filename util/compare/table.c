#include "util/compare/table.h"

#include "util/base/alloc.h"

#include <math.h>

const char *relation_name(enum relation relation)
{
	static const char *const names[] = { "members", "callees", "callers" };

	return names[relation];
}

static uint32_t place_of(const struct row *row, size_t side, enum scope scope)
{
	return (uint32_t)(row->has_inclusive ? scope * row->table->nr_sides + side : side);
}

/* The index of the measure that has this place, or else where it would belong. */
static uint32_t find_place(const struct row *row, uint32_t place)
{
	uint32_t low = 0, high = row->nr_measures;

	if (place < high && row->measures[place].place == place)
		return place;
	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (row->measures[middle].place < place)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static const struct measure *find_measure(const struct row *row, size_t side, enum scope scope)
{
	uint32_t place = place_of(row, side, scope), index = find_place(row, place);

	return index < row->nr_measures && row->measures[index].place == place
		       ? &row->measures[index]
		       : NULL;
}

const struct measure *row_measure(const struct row *row, size_t side, enum scope scope)
{
	const struct measure *measure = find_measure(row, side, scope);

	return measure && measure->pooled.count ? measure : NULL;
}

size_t row_next_side(const struct row *row, size_t side)
{
	size_t nr_sides = row->table->nr_sides, index = find_place(row, (uint32_t)side);

	if (row_stated(row))
		return side;
	return index < row->nr_measures ? MIN(row->measures[index].place, nr_sides) : nr_sides;
}

const struct accum *row_pooled(const struct row *row, size_t side, enum scope scope)
{
	static const struct accum nothing;
	const struct measure *measure = find_measure(row, side, scope);

	return measure ? &measure->pooled : &nothing;
}

number table_missing_value(const struct table *table, size_t side)
{
	return table->metric.kind == METRIC_LEVEL || !table->sides[side].nr_runs ? NAN : 0;
}

/* Exact where the quotient is an integer, and otherwise a double, as in expressions. */
static number divide(number dividend, number divisor)
{
	number quotient = dividend / divisor;

	return number_is_whole(quotient) ? quotient : (double)quotient;
}

number table_mean(const struct table *table, size_t side, number sum)
{
	return divide(sum, table->sides[side].nr_runs * table->sides[side].divisor);
}

number row_value(const struct row *row, size_t side, enum scope scope)
{
	const struct table *table = row->table;
	const struct measure *measure = row_measure(row, side, scope);

	if (row_stated(row))
		return row_stated(row)[side];
	if (!measure)
		return table_missing_value(table, side);
	if (table->metric.kind != METRIC_LEVEL)
		return table_mean(table, side, accum_sum(&measure->pooled));
	return divide(accum_sum(&measure->pooled),
		      measure->pooled.count * table->sides[side].divisor);
}

static double value_in_run(const struct table *table, size_t side, const struct measure *measure,
			   size_t run)
{
	if (measure && !measure->is_of_one_run)
		return table->run_values.at[measure->runs + run];
	return (double)(measure && measure->runs == run ? accum_sum(&measure->pooled)
							: table_missing_value(table, side));
}

double row_in_run(const struct row *row, size_t side, enum scope scope, size_t run)
{
	return value_in_run(row->table, side, row_measure(row, side, scope), run);
}

run_values row_runs(const struct row *row, size_t side, enum scope scope)
{
	const struct measure *measure = row_measure(row, side, scope);
	const struct table_side *own = &row->table->sides[side];
	run_values values = { 0 };

	for (size_t run = 0; run < own->nr_runs && row_has_runs(row); run++) {
		number value = value_in_run(row->table, side, measure, run);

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

	row->table = table;
	row->key = key_id == NO_ID ? NULL : table->keys->keys.at[key_id].values;
	row->key_id = key_id;
	row->role = role;
	row->id = (uint32_t)table->all_rows.nr;
	row->has_inclusive = table->calls && row->key;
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

number *row_state(struct row *row)
{
	struct links *links = row_links(row);
	size_t nr_sides = row->table->nr_sides;

	if (!links->stated) {
		links->stated = arena_alloc(&row->table->storage, nr_sides * sizeof(number));
		for (size_t side = 0; side < nr_sides; side++)
			links->stated[side] = NAN;
	}
	return links->stated;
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

/* What a row of a plain comparison needs. So many are in the arena, and more are on the heap. */
static uint32_t usual_measures(const struct table *table)
{
	return (table->nr_sides == 2 ? 2 : 1) * (table->calls ? NR_SCOPES : 1);
}

static void make_room(struct row *row)
{
	uint32_t nr = row->nr_measures, usual = usual_measures(row->table);
	size_t size = sizeof(*row->measures);

	if (!nr)
		row->measures = arena_alloc(&row->table->storage, usual * size);
	else if (nr == usual)
		row->measures = memcpy(must_calloc(2 * (size_t)nr, size), row->measures, nr * size);
	else if (nr > usual && powerof2(nr))
		row->measures = must_reallocarray(row->measures, 2 * (size_t)nr, size);
}

/* A new measure is of `run` alone. The pointer holds until the row gets another measure. */
static struct measure *measure_for(struct row *row, size_t side, enum scope scope, size_t run)
{
	uint32_t place = place_of(row, side, scope), index = find_place(row, place);

	if (index < row->nr_measures && row->measures[index].place == place)
		return &row->measures[index];
	make_room(row);

	struct measure *measure = &row->measures[index];

	memmove(measure + 1, measure, (row->nr_measures++ - index) * sizeof(*measure));
	*measure = (struct measure){ .place = place, .runs = (uint32_t)run, .is_of_one_run = true };
	return measure;
}

/* Gives the measure a value for each run, if it lacks them. They hold until another gets some. */
static double *values_of(struct table *table, size_t side, struct measure *measure)
{
	size_t start = table->run_values.nr;

	if (!measure->is_of_one_run)
		return &table->run_values.at[measure->runs];
	if (start > INT32_MAX)
		out_of_memory();
	for (size_t run = 0; run < table->sides[side].nr_runs; run++)
		array_push(&table->run_values, value_in_run(table, side, measure, run));
	measure->runs = (uint32_t)start;
	measure->is_of_one_run = false;
	return &table->run_values.at[start];
}

void row_add(struct row *row, size_t side, enum scope scope, size_t run, const struct accum *part)
{
	struct table *table = row->table;

	if (!part->count)
		return;

	struct measure *measure = measure_for(row, side, scope, run);

	if (table->metric.kind == METRIC_LEVEL) {
		number level = divide(accum_sum(part), part->count);

		if (measure->pooled.count)
			values_of(table, side, measure)[run] = (double)level;
		accum_add(&measure->pooled, level, true);
		return;
	}
	if (!measure->is_of_one_run || measure->runs != run)
		values_of(table, side, measure)[run] += (double)accum_sum(part);
	accum_merge(&measure->pooled, part);
}

struct accum *row_pool(struct row *row, size_t side)
{
	return &measure_for(row, side, SCOPE_SELF, 0)->pooled;
}

void row_add_row(struct row *row, const struct row *part)
{
	struct table *table = row->table;

	for (const struct measure *own = part->measures;
	     own < part->measures + part->nr_measures && own->place < table->nr_sides; own++) {
		size_t side = own->place;
		struct measure *sum = measure_for(row, side, SCOPE_SELF, 0);
		double *values = values_of(table, side, sum);

		for (size_t run = 0; run < table->sides[side].nr_runs; run++)
			values[run] += value_in_run(table, side, own, run);
		accum_merge(&sum->pooled, &own->pooled);
	}
}

static void row_release(struct row *row)
{
	for (uint32_t i = 0; i < row->nr_measures; i++)
		accum_release(&row->measures[i].pooled);
	if (row->nr_measures > usual_measures(row->table))
		free(row->measures);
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
	array_release(&table->run_values);
	arena_release(&table->storage);
	free(table);
}
