/*
 * The comparison tree: the nodes of a plan, each with a summary, its categories and operations,
 * and the figures of each. It is one more table, whose rows have members and metrics of their own.
 */
#ifndef UTIL_HIST_TREE_H
#define UTIL_HIST_TREE_H

#include "util/hist/comparison.h"
#include "util/hist/tree-plan.h"

#define TREE_TABLE "tree"

/* Cohen's classes. */
enum effect {
	EFFECT_NEGLIGIBLE,
	EFFECT_SMALL,
	EFFECT_MEDIUM,
	EFFECT_LARGE,
};

/* A node, a category or an operation. The rows leave out what is hidden or zero; groups do not. */
struct group {
	const char *label;
	const char *query; /* of the node that it is, or is in */
	bool is_node, is_operation;
	bool has_data;
	row_list figures; /* each row's key is its name, such as "dur_mean" */
	ARRAY(struct group *) children;
	struct row *row; /* with its total time */
};

struct tree {
	struct table *table;
	struct key_set keys;
	ARRAY(struct group *) nodes; /* the outermost */
	row_list run_figures;	     /* of the whole run */
	ARRAY(struct group *) all_groups;
};

/*
 * Puts the tree's table first among those of `comparison`, which then owns the tree. `detailed`
 * has the same sides, by a key that tree_plan_extend_key() has extended.
 */
int tree_build(struct comparison *comparison, const struct comparison *detailed,
	       const struct tree_plan *plan, struct error *err);

void tree_free(struct tree *tree);

/* The rest compare a figure on the first variant with the baseline. */
static inline size_t tree_variant(const struct row *row)
{
	return row->table->nr_sides > 1;
}

/* In percent; NAN from zero or for a figure that a side lacks. */
double figure_change(const struct row *figure);

/* Over the calls of a mean; otherwise NAN. Infinite between two different constants. */
double figure_cohens_d(const struct row *figure);

enum effect effect_of_d(double d);

/* As Cohen's d says, or where there is none, as the size of the change does. */
enum effect figure_effect(const struct row *figure);

bool figure_regresses(const struct row *figure);

#endif
