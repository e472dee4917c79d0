/* A comparison is the sides, paired, with a table for each metric that they share. */
#ifndef UTIL_COMPARE_COMPARISON_H
#define UTIL_COMPARE_COMPARISON_H

#include "util/compare/call-tree.h"
#include "util/compare/causes.h"
#include "util/hist/side.h"
#include "util/pair/pairing.h"

/* With fewer runs a side, no change is called worse or better. */
#define RUNS_FOR_A_VERDICT 3

/* What counts as a change. The shares are fractions. */
struct verdict_rules {
	double alpha;
	double min_change;
	double min_share; /* of a side's total, below which a row is not tested */
	bool paired;	  /* run N of each side met the same interference */
};

#define DEFAULT_VERDICT_RULES ((struct verdict_rules){ 0.05, 0.05, 0.01 })

typedef ARRAY(struct table *) table_list;

/* Functions among which code moved, so that only their sum can be compared. */
struct family {
	ARRAY(uint32_t) keys; /* the first gives it its name */
	const char *label;    /* added after that name; a constant string, as `evidence` is */
	const char *evidence;
};

/* A zeroed comparison is empty. Its tables point back at it, so it must not move once built. */
struct comparison {
	side_list sides;
	struct key_set keys;
	struct key_set run_keys; /* of the tables of whole runs */
	struct call_tree calls;
	table_list tables;
	ARRAY(struct family) families;
	struct verdict_rules rules;
	rename_list renames; /* that the code or the stacks showed */
	struct causes causes;
	strlist warnings; /* reasons to doubt the figures */
	strlist notices;  /* other things that the user should know */
};

/* Finds a table by the name or the meaning of its metric. NULL if there is none. */
struct table *comparison_find_table(const struct comparison *comparison, const char *metric);

/* The first that has call stacks, or NULL. */
struct table *comparison_table_with_stacks(const struct comparison *comparison);

/* The same entry, group or total in another metric, or NULL. */
const struct row *row_in_metric(const struct row *row, const char *metric);

/*
 * The part of an entry's duration that is counted more than once, because its calls lie within each
 * other. It is 0 for a row that is no entry. It is also 0 if the key has no name, since recursion
 * then cannot be told from other nesting.
 */
number row_recursive_time(const struct row *row, size_t side);

/* Does the row have recursive time on any side? */
bool row_is_recursive(const struct row *row);

/* The row's value, with its recursive time counted only once. */
static inline number row_covered(const struct row *row, size_t side, enum scope scope)
{
	return row_value(row, side, scope) - row_recursive_time(row, side);
}

/* Takes away the tables and all that pairing made, and leaves the sides and the key's layout. */
void comparison_clear(struct comparison *comparison);

void comparison_release(struct comparison *comparison);

/* Does the table hold one figure for each whole run, such as the wall time? */
static inline bool table_is_of_runs(const struct table *table)
{
	return table->metric.prominence == METRIC_OF_RUN;
}

/* Do the table's entries use the key by which the records were read? */
static inline bool table_is_by_key(const struct table *table)
{
	return table->keys == &table->comparison->keys;
}

#endif
