/*
 * A set of call stacks, kept as a tree in which a node is its caller's node and a key. A node's
 * id is always above its parent's. A zeroed set is empty.
 */
#ifndef UTIL_HIST_STACKS_H
#define UTIL_HIST_STACKS_H

#include "util/base/dict.h"
#include "util/base/number.h"

struct stack_node {
	uint32_t parent; /* NO_ID for an outermost frame */
	uint32_t key;
};

struct stacks {
	ARRAY(struct stack_node) nodes;

	/* Private: a hash table of the nodes that do not come right after their parents. */
	uint32_t *slots;
	size_t nr_slots, nr_indexed;
};

/* The samples that share a stack. */
struct cost {
	number weight;
	uint64_t count;
	double hidden; /* the weight of callees that a filter took out of the stacks */
};

static inline void cost_add(struct cost *into, struct cost from)
{
	into->weight += from.weight;
	into->count += from.count;
	into->hidden += from.hidden;
}

/* The node for `key` called from `parent`, which is added if it is new. */
uint32_t stacks_push(struct stacks *stacks, uint32_t parent, uint32_t key);

static inline struct stack_node stacks_node(const struct stacks *stacks, uint32_t id)
{
	return stacks->nodes.at[id];
}

/* Adds `from`, whose keys `key_map` translates. Returns its nodes' new ids; the caller frees. */
uint32_t *stacks_merge(struct stacks *into, const struct stacks *from, const uint32_t *key_map);

void stacks_release(struct stacks *stacks);

/* Tells what the nodes of one set have become in another, so far. A zeroed map is empty. */
struct stack_map {
	id_list by_node; /* plus one, or 0 */
	id_list known, missing;
};

/*
 * Lists the node and its callers, innermost first, as far as the map lacks them. The map owns the
 * list.
 */
const id_list *stack_map_missing(struct stack_map *map, const struct stacks *from, uint32_t node);

void stack_map_set(struct stack_map *map, uint32_t node, uint32_t to);

/* NO_ID stays NO_ID. */
static inline uint32_t stack_map_get(const struct stack_map *map, uint32_t node)
{
	return node == NO_ID ? NO_ID : map->by_node.at[node] - 1;
}

/* Empties the map, in time proportional to the number of nodes that were set. */
void stack_map_clear(struct stack_map *map);
void stack_map_release(struct stack_map *map);

static inline uint32_t stacks_size(const struct stacks *stacks)
{
	return (uint32_t)stacks->nodes.nr;
}

#endif
