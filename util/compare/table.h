/*
 * A table holds one metric for all sides, as a tree of rows. The total is the root. Below it are
 * entries, or groups of them, and where there are call stacks each row has callees and callers.
 * Rows hold figures only: order, folding and selection belong to a view.
 */
#ifndef UTIL_COMPARE_TABLE_H
#define UTIL_COMPARE_TABLE_H

#include "util/hist/metric.h"
#include "util/pair/key-set.h"
#include "util/stats/accum.h"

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

/* One row on one side that has it. */
struct measure {
	struct accum pooled; /* over the records of all runs; for a level metric, over the runs */

	/* Private. */
	uint32_t place;	    /* its scope and side */
	uint32_t runs : 31; /* its only run, or else where its runs start in `run_values` */
	bool is_of_one_run : 1;
};

typedef ARRAY(struct row *) row_list;

/* What a row is to the reader, which decides how filters treat it. */
enum row_role {
	ROW_PART,  /* it describes the row above it: a caller, a callee, one of its figures */
	ROW_ENTRY, /* one thing that was measured; filters choose among these */
	ROW_GROUP, /* it gathers entries or other groups, and is shown for their sake */
	ROW_TOTAL,
};

/* A row's neighbours, and what else few rows have. It is made on first use. */
struct links {
	const struct metric *metric; /* see row_metric(); may be NULL */
	number *stated;		     /* see row_stated() */
	const struct row *holder;    /* the row that it is a member of, or NULL */
	struct row *net;	     /* the net row that an entry is a part of, or NULL */
	const struct row *principal; /* the entry whose figures a net row repeats, or NULL */
	const char *caption;	     /* a line about it, for a browser to show below; or NULL */
	const struct judgement *judgement; /* if it was judged as it was made; or NULL */
	bool is_suspected; /* it is a suspected cause in a trace, whatever its own calls show */
	row_list below[NR_RELATIONS];
	row_list twins; /* the same thing in other metrics, where no other table has it */

	/* Private to the call tree. */
	bool known[NR_RELATIONS][NR_SCOPES];
	const struct anchor *anchors;
	size_t nr_anchors;
};

struct row {
	struct table *table;
	const char *const *key; /* a string for each field; NULL for the total */
	uint32_t key_id;
	uint32_t id; /* dense within the table, so that a view can keep state in an array */
	enum row_role role : 8;
	bool has_inclusive; /* if not, its self cost is also its inclusive cost */
	uint32_t nr_measures;
	struct measure *measures; /* private; only of the sides that have it */
	struct links *links;	  /* may be NULL */
};

struct side_pair {
	size_t base, variant;
	enum scope scope;
};

/* Two of the sides, or else all of them. */
struct pair_choice {
	bool chosen;
	size_t base, variant;
};

/* A sentence about a table. It may start with an amount of the table's metric. */
struct finding {
	number amount; /* or NAN */
	char *text;
};

typedef ARRAY(struct finding) finding_list;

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

	struct row *total; /* another table's total, if the rows of this table do not add up */
	row_list entries;  /* the outermost rows */
	row_list nets;	   /* groups that a view may show in place of some entries; see nets.h */
	row_list by_key;   /* the entry for each key id, or NULL */
	row_list all_rows; /* by id */
	ARRAY(double) run_values; /* private */

	bool nested;	       /* some of its rows have members */
	bool in_order;	       /* its rows come in an order that is worth keeping */
	const char *annotated; /* the function whose lines are its rows, as asked for; or NULL */
	const char *usual_columns;    /* NULL for those that suit its metric */
	bool keeps_columns;	      /* a narrow screen may drop none of the usual ones */
	finding_list remarks, footer; /* to show above the rows and below them */
	const char *brief_remark; /* stands for several remarks in a short header; may be NULL */

	/*
	 * The answer of a table in which each row compares different runs. The sides and the totals
	 * of such a table mean nothing.
	 */
	const char *own_answer;
	const struct history *history; /* the history whose shifts are the rows, or NULL */

	number course_length; /* private to course.c; 0 until it is known */
	number least_change;  /* an amount below which no change counts, whatever its proportion */

	struct table_calls *calls;    /* NULL without call stacks */
	struct imbalance *imbalances; /* NULL unless they were asked for; see imbalance.h */
	struct trial *trials;	      /* the verdicts worked out so far */

	struct arena storage;
};

/* The row's figures, or NULL if its key is missing on that side. */
const struct measure *row_measure(const struct row *row, size_t side, enum scope scope);

/*
 * The first side, from `side` on, where the row may have a self cost. `nr_sides` if there is none.
 */
size_t row_next_side(const struct row *row, size_t side);

/* A row of a split is often on one side of thousands. On the others its value is missing. */
#define row_for_each_side(side, row)                                             \
	for (size_t side = row_next_side(row, 0); side < (row)->table->nr_sides; \
	     side = row_next_side(row, side + 1))

/* The value of a row that the side lacks: 0, or NAN where nothing can be said. */
number table_missing_value(const struct table *table, size_t side);

/* The row's records on one side. They are empty if that side lacks the row. */
const struct accum *row_pooled(const struct row *row, size_t side, enum scope scope);

/* The mean over the side's runs, for each unit of work. NAN if absent. */
number row_value(const struct row *row, size_t side, enum scope scope);

/* Turns any sum over a side's runs into a value, as row_value() does. */
number table_mean(const struct table *table, size_t side, number sum);

typedef ARRAY(double) run_values;

/* The row's sum in one run of the side, not divided by work. For a level metric it may be NAN. */
double row_in_run(const struct row *row, size_t side, enum scope scope, size_t run);

/* The row's value in each run of the side that has one. The caller releases the list. */
run_values row_runs(const struct row *row, size_t side, enum scope scope);

/* Adds the values that row_runs() gives to `out`. */
void row_add_runs(const struct row *row, size_t side, enum scope scope, struct accum *out,
		  bool sketched);

/* Adds the values of its key, separated by spaces; "all" for the total. */
void row_describe_key(const struct row *row, struct strbuf *out);

/* The table's metric, unless its rows measure different things. */
static inline const struct metric *row_metric(const struct row *row)
{
	return row->links && row->links->metric ? row->links->metric : &row->table->metric;
}

/* By side, a value that is no mean over runs, such as a median. NULL for most rows. */
static inline const number *row_stated(const struct row *row)
{
	return row->links ? row->links->stated : NULL;
}

/* Makes it a row of such values, and returns them to be set. They start as NAN. */
number *row_state(struct row *row);

/* Does the row have a value in each run? Only then can it have a spread and a verdict. */
static inline bool row_has_runs(const struct row *row)
{
	return !row_stated(row);
}

static inline bool row_is_net(const struct row *row)
{
	return row->role == ROW_GROUP && row->table->nets.nr;
}

/* The row's key as the runs have it: `key`, without the label that a net row adds. */
static inline const char *const *row_key(const struct row *row)
{
	return row_is_net(row) ? row->table->keys->keys.at[row->key_id].values : row->key;
}

/* The net row that an entry is a part of, or NULL. */
static inline struct row *row_net(const struct row *row)
{
	return row->links ? row->links->net : NULL;
}

/* The entry for a key, or NULL. */
struct row *table_find_entry(const struct table *table, uint32_t key_id);

/* Is its total the sum of its entries? */
static inline bool table_adds_up(const struct table *table)
{
	return table->total->table == table && table->metric.kind != METRIC_LEVEL;
}

/* For those who build tables. */
struct row *table_new_row(struct table *table, uint32_t key_id, enum row_role role);
struct links *row_links(struct row *row);
void table_add_member(struct table *table, struct row *holder /* or NULL */, struct row *member);
void findings_add(finding_list *findings, number amount, const char *format, ...) PRINTF(3, 4);
struct row *table_entry(struct table *table, uint32_t key_id);
void row_add(struct row *row, size_t side, enum scope scope, size_t run, const struct accum *part);
struct accum *row_pool(struct row *row, size_t side);	   /* for a row that states its values */
void row_add_row(struct row *row, const struct row *part); /* the part's own cost, on all sides */
void table_free(struct table *table);

#endif
