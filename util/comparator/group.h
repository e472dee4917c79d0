/* The parts of a comparison tree. */
#ifndef UTIL_COMPARATOR_GROUP_H
#define UTIL_COMPARATOR_GROUP_H

#include "util/compare/comparison.h"

/* A node, a category or an operation. The rows leave out what is hidden or zero; groups do not. */
struct group {
	const char *label;
	const char *query; /* of the node that it is, or is in */
	bool is_node, is_operation;
	bool has_data;
	row_list figures; /* each row's key is its name, such as "dur_mean" */
	row_list judged;  /* the figures and the group's own row, whose time is always shown */
	ARRAY(struct group *) children;
	struct row *row; /* with its total time */
};

struct comparator {
	struct table *table;
	struct key_set keys;
	ARRAY(struct group *) nodes; /* the outermost */
	row_list run_figures;	     /* of the whole run */
	ARRAY(struct group *) all_groups;

	/*
	 * The pairs of sides that the order and the findings are about. There is at least one, and
	 * all have the same base.
	 */
	ARRAY(struct side_pair) pairs;
};

#endif
