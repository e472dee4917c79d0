/* Turns the paired call stacks of all runs into inclusive costs, and into rows below rows. */
#ifndef UTIL_COMPARE_CALL_TREE_H
#define UTIL_COMPARE_CALL_TREE_H

#include "util/compare/table.h"

/* The stacks of all runs, which the tables of a comparison share. A zeroed tree is empty. */
struct call_tree {
	struct stacks stacks;
	struct call_links *links; /* by node */
	uint32_t *first_with_key; /* by key id */
	uint32_t first_outermost;
};

/* Indexes the tree once `stacks` is complete. */
void call_tree_link(struct call_tree *tree, size_t nr_keys);
void call_tree_release(struct call_tree *tree);

/* One table's cost for each node of the tree in each run. */
struct call_costs *call_costs_new(const struct call_tree *tree, size_t nr_runs);
void call_costs_add(struct call_costs *costs, uint32_t node, size_t run, struct cost self);
void call_costs_free(struct call_costs *costs);

/*
 * Once all costs are added: gives every function on a stack an entry with its inclusive cost.
 * `relative` says that the table's total leaves out what was filtered out.
 */
void call_tree_add_inclusive(struct table *table, bool relative);

/* Gives a net row the inclusive cost of its parts, in which each sample counts once. */
void call_tree_add_net(struct row *net);

/* Is any stack of the table more than one frame deep? A profile without call chains has none. */
bool call_tree_has_callers(const struct table *table);

/*
 * The rows below a row, which live as long as the table. Its callees divide up what it spent in
 * calls, and its callers divide up its own figures by where it was called from; both are made on
 * first use, in no particular order. The callees of the total are the outermost frames.
 */
const row_list *row_children(struct row *row, enum relation relation);

/*
 * By key id, how much more inclusive cost truncated stacks have taken from it on the variant than
 * on the baseline. A stack counts as truncated if it starts at a function that has callers
 * elsewhere. The table must have stacks, and the caller frees the result.
 */
double *call_tree_lost_callers(const struct table *table, struct side_pair pair);

#endif
