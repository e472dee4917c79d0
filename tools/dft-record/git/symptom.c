#include "tools/dft-record/git/symptom.h"

#include "tools/dft-record/look.h"
#include "util/base/alloc.h"
#include "util/verdict/verdict.h"

#include <math.h>

struct examination {
	struct symptom symptom;
	struct symptom_change change;
	size_t nr_rounds;
	double contrasts[];
};

static struct symptom symptom_of(const struct row *row)
{
	struct strbuf name = { 0 };
	struct symptom symptom = { 0 };

	strbuf_addf(&name, "%s%s", row->key ? "" : "total ", row->table->metric.name);
	if (row->key && !table_is_of_runs(row->table)) {
		strbuf_addstr(&name, " of ");
		row_describe_key(row, &name);
	}
	snprintf(symptom.name, sizeof(symptom.name), "%s", name.at);
	strbuf_release(&name);
	return symptom;
}

static bool is_worse(const struct row *row, enum scope scope)
{
	return row_judgement(row, (struct side_pair){ 0, 1, scope }).verdict == VERDICT_WORSE;
}

static number difference(const struct row *row, enum scope scope)
{
	return row_value(row, 1, scope) - row_value(row, 0, scope);
}

/* The total comes first, since it outlasts the renaming and inlining of functions. */
static const struct row *worst_row(const struct table *table, enum scope scope)
{
	const struct row *worst = NULL;

	if (is_worse(table->total, scope))
		return table->total;
	array_for_each(row, &table->entries)
		if (is_worse(*row, scope) &&
		    (!worst || fabsl(difference(*row, scope)) > fabsl(difference(worst, scope))))
			worst = *row;
	return worst;
}

static void find(const struct sight *sight, void *findings)
{
	struct symptom *symptom = findings;

	array_for_each(table, sight->tables) {
		const struct row *row = worst_row(*table, sight->scope);

		if (row) {
			*symptom = symptom_of(row);
			symptom->falls = difference(row, sight->scope) < 0;
			return;
		}
	}
}

int symptom_find(const struct plan *plan, struct symptom *symptom, struct error *err)
{
	*symptom = (struct symptom){ 0 };
	return look_with(plan, find, symptom, sizeof(*symptom), err);
}

static bool shows(const struct row *row, const struct symptom *symptom)
{
	struct symptom own = symptom_of(row);

	return !strcmp(own.name, symptom->name);
}

static const struct row *row_of(const struct sight *sight, const struct symptom *symptom)
{
	array_for_each(table, sight->tables) {
		if (shows((*table)->total, symptom))
			return (*table)->total;
		array_for_each(row, &(*table)->entries)
			if (shows(*row, symptom))
				return *row;
	}
	return NULL;
}

static void examine(const struct sight *sight, void *findings)
{
	struct examination *examination = findings;
	const struct row *row = row_of(sight, &examination->symptom);

	examination->change.allows_why = sight->allows_why;
	if (!row)
		return;
	run_values old = row_runs(row, 0, sight->scope), new = row_runs(row, 1, sight->scope);

	examination->change.is_worse = row->role == ROW_TOTAL
					       ? worst_row(row->table, sight->scope) != NULL
					       : is_worse(row, sight->scope);
	examination->change.is_unclear =
		row_is_unclear(row, (struct side_pair){ 0, 1, sight->scope });
	examination->change.percent =
		(double)(100 * difference(row, sight->scope) / row_value(row, 0, sight->scope));
	for (size_t round = 0; round < examination->nr_rounds; round++) {
		double before = round < old.nr ? old.at[round] : 0,
		       after = round < new.nr ? new.at[round] : 0;
		double growth =
			after != before ? (after - before) / (fabs(after) + fabs(before)) : 0;

		examination->contrasts[round] = examination->symptom.falls ? -growth : growth;
	}
	array_release(&old);
	array_release(&new);
}

int symptom_measure(const struct plan *plan, const struct symptom *symptom,
		    struct symptom_change *change, double *contrasts, size_t nr_rounds,
		    struct error *err)
{
	size_t size = sizeof(struct examination) + nr_rounds * sizeof(double);
	struct examination *examination = must_alloc(calloc(1, size));

	*examination = (struct examination){ *symptom, { .percent = NAN }, nr_rounds };
	int ret = look_with(plan, examine, examination, size, err);

	*change = examination->change;
	for (size_t round = 0; round < nr_rounds; round++)
		contrasts[round] = examination->contrasts[round];
	free(examination);
	return ret;
}
