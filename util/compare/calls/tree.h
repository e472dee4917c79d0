/*
 * The call stacks of all runs after pairing, which the tables of a comparison share. The nodes are
 * numbered depth first, with callees in order of key, so all that a node calls is one range of ids.
 * A zeroed tree is empty.
 */
#ifndef UTIL_COMPARE_CALLS_TREE_H
#define UTIL_COMPARE_CALLS_TREE_H

#include "util/hist/stacks.h"

struct call_node {
	uint32_t parent; /* NO_ID for an outermost frame */
	uint32_t key : 31;
	bool recurs : 1; /* a node below it has the same key */
	uint32_t end;	 /* the first node after it that it does not call, directly or not */
};

struct call_tree {
	struct call_node *nodes;
	uint32_t nr_nodes;

	/* Private. */
	uint32_t *by_key;     /* all nodes, in order of key and then of id */
	uint32_t *key_starts; /* by key, where its nodes start in `by_key` */
	size_t nr_keys;
};

/* Some of the nodes of one key, in order. */
struct node_range {
	const uint32_t *at;
	size_t nr;
};

/* Returns the tree's id for each node of the stacks; the caller frees it. */
uint32_t *call_tree_build(struct call_tree *tree, const struct stacks *stacks, size_t nr_keys);

struct node_range call_tree_with_key(const struct call_tree *tree, uint32_t key);

/* The nodes of `calls` whose ids are `first` or above. */
struct node_range nodes_from(struct node_range calls, uint32_t first);

void call_tree_release(struct call_tree *tree);

#endif
