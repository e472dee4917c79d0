/* Pairs the runs of some sides, and sums them into tables. */
#ifndef UTIL_COMPARE_BUILD_H
#define UTIL_COMPARE_BUILD_H

#include "util/compare/comparison.h"
#include "util/pair/pairing.h"

struct comparison_options {
	struct pairing_options pairing;
	struct verdict_rules rules;
	bool per_total; /* scale each variant to the baseline's total */
	bool relative;	/* leave what filters rejected out of the totals */
};

/*
 * Makes the tables from the runs in `sides`, whose keys follow `keys.layout`. Sides with no metric
 * in common are an error; sides that are merely doubtful add to `warnings`. Afterwards the sides no
 * longer hold their runs.
 */
int comparison_build(struct comparison *comparison, const struct comparison_options *options,
		     struct error *err);

/* The two halves of comparison_build(), for a caller that needs the runs as well as the tables. */
int comparison_tabulate(struct comparison *comparison, const struct comparison_options *options,
			struct error *err);
void comparison_return_runs(struct comparison *comparison);

/*
 * Adds the table of a METRIC_OF_RUN, whose name must be a constant. `values` holds nr_runs[0]
 * values for side 0, then nr_runs[1] for side 1, and so on. If `per_work`, each side's values are
 * divided by its units of work.
 */
struct table *comparison_add_run_table(struct comparison *comparison, const struct metric *metric,
				       const number *values, const size_t *nr_runs, bool per_work);

/* Adds a table without entries, whose rows will have one value for each side. */
struct table *comparison_add_table_of_values(struct comparison *comparison,
					     const struct key_set *keys,
					     const struct metric *metric);

/* Adds an empty table of other rows, with the sides, the unit and the total of `model`. */
struct table *comparison_add_table_like(const struct table *model, const struct key_set *keys,
					const char *name);

#endif
