/*
 * The comparison tree: the nodes of a plan, each with a summary, its categories and operations,
 * and the figures of each. It is one more table, whose rows have members and metrics of their own.
 */
#ifndef UTIL_COMPARATOR_COMPARATOR_H
#define UTIL_COMPARATOR_COMPARATOR_H

#include "util/comparator/plan.h"
#include "util/compare/comparison.h"

#define TREE_TABLE "tree"

/* A node, a category or an operation. The rows leave out what is hidden or zero; groups do not. */
struct group {
	const char *label;
	const char *query; /* of the node that it is, or is in */
	bool is_node, is_operation;
	bool has_data;
	row_list figures; /* each row's key is its name, such as "dur_mean" */
	row_list judged;  /* those and its own row, whose time shows whatever the figures are */
	ARRAY(struct group *) children;
	struct row *row; /* with its total time */
};

struct tree {
	struct table *table;
	struct key_set keys;
	ARRAY(struct group *) nodes; /* the outermost */
	row_list run_figures;	     /* of the whole run */
	ARRAY(struct group *) all_groups;

	/* What the order and the findings are about: at least one, and all with the same base. */
	ARRAY(struct side_pair) pairs;
};

/* How the report shows a tree. */
struct tree_showing {
	const struct side_pair *pair; /* NULL for the baseline against every variant */
	void (*format_added_time)(struct strbuf *out, number ns);
};

/*
 * Puts the tree's table first among those of `comparison`, which then owns the tree. `detailed`
 * has the same sides, by a key that tree_plan_extend_key() has extended.
 */
int tree_build(struct comparison *comparison, const struct comparison *detailed,
	       const struct tree_plan *plan, const struct tree_showing *showing, struct error *err);

void tree_free(struct tree *tree);

#endif
