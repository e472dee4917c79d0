/*
 * A table holds one metric for all sides, as a tree of rows. The total is the root, the entries
 * are its members, and where there are call stacks each row has callees and callers, to any depth.
 * Rows hold figures only: order, folding and selection belong to a view.
 */
#ifndef UTIL_COMPARE_TABLE_H
#define UTIL_COMPARE_TABLE_H

#include "util/base/strlist.h"
#include "util/hist/hist.h"

enum scope {
	SCOPE_SELF,
	SCOPE_INCLUSIVE, /* with all that it calls; a recursive function counts once a sample */
	NR_SCOPES,
};

enum relation {
	RELATION_MEMBERS,
	RELATION_CALLEES,
	RELATION_CALLERS,
	NR_RELATIONS,
};

const char *relation_name(enum relation relation);

/* One row on one side. */
struct measure {
	struct accum pooled; /* over the records of all runs; for a level metric, over the runs */
	number *runs;	     /* each run's sum; for a level metric its measurement, or NAN */
};

typedef ARRAY(struct row *) row_list;

struct row {
	struct table *table;
	const struct metric *metric; /* the table's, except in a comparison tree */
	const char *const *key;	     /* a string for each field; NULL for the total */
	uint32_t key_id;
	uint32_t id; /* dense within the table, so that a view can keep state in an array */
	struct measure *measures[NR_SCOPES]; /* by side */
	struct branches *branches;	     /* private to the call tree */

	/* Only in a comparison tree. */
	number *values; /* by side, in place of those that the measures give */
	row_list members;
};

struct table_side {
	size_t nr_runs;	  /* those that have this metric; with none, every value is absent */
	size_t first_run; /* its place among the runs of all sides */
	number divisor;	  /* from --per */
	uint64_t nr_filtered_out;
};

struct table {
	struct comparison *comparison;
	const struct key_set *keys;
	struct metric metric;
	struct table_side *sides;
	size_t nr_sides;
	size_t nr_runs; /* of all sides */

	struct row *total;
	row_list entries;
	row_list by_key;   /* the entry for each key id, or NULL */
	row_list all_rows; /* by id */

	struct call_costs *calls; /* NULL without call stacks */
	struct trial *trials;	  /* the verdicts worked out so far */
	struct tree *tree;	  /* NULL unless it is a comparison tree */
	strlist remarks, footer;  /* lines to show above the rows and below them */
	struct arena storage;
};

/* The row's figures, or NULL if its key is missing on that side. */
const struct measure *row_measure(const struct row *row, size_t side, enum scope scope);

/* Its records on one side, which are empty if its key is missing there. */
static inline const struct accum *row_pooled(const struct row *row, size_t side, enum scope scope)
{
	return &row->measures[scope][side].pooled;
}

/* The mean over the side's runs, for each unit of work. NAN if absent. */
number row_value(const struct row *row, size_t side, enum scope scope);

typedef ARRAY(double) run_values;

/* Its value in each of the side's runs that has one. The caller releases the list. */
run_values row_runs(const struct row *row, size_t side, enum scope scope);

/* Adds those values to `out`. */
void row_add_runs(const struct row *row, size_t side, enum scope scope, struct accum *out,
		  bool sketched);

/* Adds the values of its key, separated by spaces; "all" for the total. */
void row_describe_key(const struct row *row, struct strbuf *out);

/* As against a total, a caller, a callee or a row of a comparison tree. */
bool row_is_entry(const struct row *row);

/* The same entry in the table of another metric, or NULL. */
const struct row *row_in_metric(const struct row *row, const char *metric);

/* In no particular order. They are made on first use, and live as long as the table. */
const row_list *row_children(struct row *row, enum relation relation);

/* For those who build tables. */
struct row *table_new_row(struct table *table, uint32_t key_id);
struct row *table_entry(struct table *table, uint32_t key_id);
void row_add(struct row *row, size_t side, enum scope scope, size_t run, const struct accum *part);
void table_free(struct table *table);

#endif
