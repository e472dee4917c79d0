/* A comparison is the sides, paired, with a table for each metric that they share. */
#ifndef UTIL_COMPARE_COMPARISON_H
#define UTIL_COMPARE_COMPARISON_H

#include "util/compare/call-tree.h"
#include "util/pair/pairing.h"
#include "util/verdict/verdict.h"

/* A zeroed comparison is empty. Its tables point back at it, so it must not move once built. */
struct comparison {
	side_list sides;
	struct key_set keys;
	struct call_tree calls;
	ARRAY(struct table *) tables;
	struct verdict_rules rules;
	strlist warnings;
	double seconds; /* that reading and building took */
};

struct comparison_options {
	struct pairing_options pairing;
	struct verdict_rules rules;
	bool per_total; /* scale each variant to the baseline's total */
	bool relative;	/* leave what filters rejected out of the totals */
};

/*
 * Makes the tables from the runs in `sides`, whose keys follow `keys.layout`. Sides with no
 * metric in common are an error; sides that are merely doubtful add to `warnings`.
 */
int comparison_build(struct comparison *comparison, const struct comparison_options *options,
		     struct error *err);

/* By its name or its meaning. NULL if there is none. */
struct table *comparison_find_table(const struct comparison *comparison, const char *metric);

/* The first that has call stacks, or NULL. */
struct table *comparison_table_with_stacks(const struct comparison *comparison);

void comparison_release(struct comparison *comparison);

#endif
