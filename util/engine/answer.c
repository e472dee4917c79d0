#include "util/engine/answer.h"

#include "util/comparator/comparator.h"
#include "util/engine/activity-tables.h"

static int refuse_metric(const struct comparison *comparison, const char *name, struct error *err)
{
	struct strbuf names = { 0 };

	if (activity_advice(name))
		return error_set(err, "--metric: the sides have no '%s' to compare; it needs %s",
				 name, activity_advice(name));
	array_for_each(table, &comparison->tables)
		if (strcmp((*table)->metric.name, METRIC_RECURSIVE) != 0)
			strbuf_add_item(&names, (*table)->metric.name);
	error_format(err, "--metric: the sides have no '%s' to compare; choose from: %s, all", name,
		     strbuf_str(&names));
	strbuf_release(&names);
	return -1;
}

/* The one table that the question asks for without naming it, or NULL. */
static struct table *implied_table(const struct comparison *comparison,
				   const struct question *question, bool all)
{
	struct table *first = comparison->tables.at[0];

	if (question->slowest.nr)
		return comparison_find_table(comparison, METRIC_SLOWEST);
	/* A trace's stacks are in a metric of their own. */
	if (question->by_stacks && !first->calls)
		return comparison_table_with_stacks(comparison);
	return first->metric.prominence == METRIC_LEADING && !all ? first : NULL;
}

static bool has_table(const table_list *tables, const struct table *wanted)
{
	array_for_each(table, tables)
		if (*table == wanted)
			return true;
	return false;
}

void answer_add_run_tables(const struct answer *answer, table_list *tables)
{
	array_for_each(table, &answer->comparison.tables)
		if (table_is_of_runs(*table) && !has_table(tables, *table))
			array_push(tables, *table);
}

int answer_tables(const struct answer *answer, const struct question *question, bool all_by_default,
		  table_list *tables, struct error *err)
{
	const struct comparison *comparison = &answer->comparison;
	const strlist *names = &question->metrics;
	bool all = names->nr ? strlist_has(names, span_of("all")) : all_by_default;

	if (!comparison->tables.nr)
		return error_set(err, "the sides have no metric to compare");
	if (!names->nr && implied_table(comparison, question, all)) {
		array_push(tables, implied_table(comparison, question, all));
	} else if (all || !names->nr) {
		array_for_each(table, &comparison->tables)
			if ((*table)->metric.prominence <=
				    (all ? METRIC_SECONDARY : METRIC_PRIMARY) ||
			    !tables->nr)
				array_push(tables, *table);
		if (names->nr || table_is_of_runs(comparison->tables.at[0]))
			answer_add_run_tables(answer, tables);
	} else {
		array_for_each(name, names) {
			array_push(tables, comparison_find_table(comparison, *name));
			if (!array_last(tables))
				return refuse_metric(comparison, *name, err);
		}
	}
	return 0;
}

void answer_release(struct answer *answer)
{
	comparison_release(&answer->comparison);
	key_set_release(&answer->lines);
	key_set_release(&answer->calls);
	chronology_release(&answer->chronology);
	comparator_free(answer->comparator);
	answer->comparator = NULL;
}
