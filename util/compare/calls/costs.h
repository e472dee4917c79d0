/*
 * What one metric's runs spent in the stacks of a call tree. Only the samples are kept, in order of
 * node. Any inclusive cost is the sum over a range of them, and is worked out when it is needed.
 */
#ifndef UTIL_COMPARE_CALLS_COSTS_H
#define UTIL_COMPARE_CALLS_COSTS_H

#include "util/compare/calls/tree.h"
#include "util/hist/store.h"

/* A cost for each of some runs. A zeroed one is empty. */
struct run_sums {
	id_list runs; /* the runs that have a cost, in no order */
	ARRAY(struct cost) by_run;
	ARRAY(bool) is_listed;
};

struct call_costs *call_costs_new(const struct call_tree *tree, size_t nr_runs);

/* The cost's own node is ignored. `node` is one of the stacks that the tree is built from. */
void call_costs_add(struct call_costs *costs, uint32_t node, size_t run,
		    const struct stack_cost *cost);

/*
 * Call this after call_tree_build(), with the `ids` that it returned, and before any function
 * below.
 */
void call_costs_close(struct call_costs *costs, const uint32_t *ids);

/* Did any run spend anything in the nodes from `first` up to, and without, `end`? */
bool call_costs_any(const struct call_costs *costs, uint32_t first, uint32_t end);

/* Adds what each run spent in those nodes. */
void call_costs_sum(const struct call_costs *costs, uint32_t first, uint32_t end,
		    struct run_sums *sums);

void call_costs_free(struct call_costs *costs);

/* The run's cost, for the caller to add to. */
struct cost *run_sums_at(struct run_sums *sums, uint32_t run);

void run_sums_clear(struct run_sums *sums);
void run_sums_release(struct run_sums *sums);

#endif
