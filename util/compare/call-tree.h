/* Turns the paired call stacks of all runs into inclusive costs, and into rows below rows. */
#ifndef UTIL_COMPARE_CALL_TREE_H
#define UTIL_COMPARE_CALL_TREE_H

#include "util/compare/calls/costs.h"
#include "util/compare/table.h"

/* Gives a table without rows a place for call stacks. The tree may be built later. */
void call_tree_begin(struct table *table, const struct call_tree *tree);

/* As call_costs_add(), where `run` counts the runs of all sides. */
void call_tree_add_cost(struct table *table, uint32_t node, size_t run,
			const struct stack_cost *cost);

/*
 * Gives every function on a stack an entry with its inclusive cost. Call this after
 * call_tree_build(), with the `ids` that it returned. `relative` says that the table's total leaves
 * out what was filtered out.
 */
void call_tree_finish(struct table *table, const uint32_t *ids, bool relative);

void table_calls_free(struct table_calls *calls);

/* Gives a net row the inclusive cost of its parts, in which each sample counts once. */
void call_tree_add_net(struct row *net);

/* Is any stack of the table more than one frame deep? A profile without call chains has none. */
bool call_tree_has_callers(const struct table *table);

/* Does one entry call the other anywhere, directly or not? Without stacks, no. */
bool call_tree_leads_to(const struct row *caller, const struct row *callee);

/*
 * The rows below a row, which live as long as the table. The callees divide up the cost of the
 * row's calls. The callers divide up the row's own figures by where it was called from. Both lists
 * are made on first use, in no particular order. The callees of the total are the outermost frames.
 * A list may lack the rows that have no cost in `scope`.
 */
const row_list *row_children_in(struct row *row, enum relation relation, enum scope scope);

static inline const row_list *row_children(struct row *row, enum relation relation)
{
	return row_children_in(row, relation, SCOPE_INCLUSIVE);
}

/*
 * For a walk through many callers or callees that needs only a few of many sides. The rows that are
 * made between these two calls have figures for those sides alone, and are of no use afterwards.
 */
void call_tree_narrow(struct table *table, const size_t *sides, size_t nr_sides);
void call_tree_widen(struct table *table);

/* `values` is the stack's own cost on the two sides, or NULL. Returning false ends the walk. */
typedef bool stack_visitor(void *context, const struct row *innermost, size_t nr_callers,
			   const number *values);

/* Visits each stack of the table, callers before their callees, and makes no rows for them. */
void call_tree_walk(const struct table *table, struct side_pair pair, stack_visitor *visit,
		    void *context);

/*
 * For each key id, the inclusive cost that the key lost to truncated stacks on the variant, minus
 * what it lost on the baseline. A stack counts as truncated if it starts at a function that has
 * callers elsewhere. The table must have stacks, and the caller frees the result.
 */
double *call_tree_lost_callers(const struct table *table, struct side_pair pair);

#endif
