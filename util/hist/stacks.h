/*
 * A set of call stacks, kept as a tree in which a node is its caller's node and a key. A node's
 * id is always above its parent's. A zeroed set is empty.
 */
#ifndef UTIL_HIST_STACKS_H
#define UTIL_HIST_STACKS_H

#include "util/base/dict.h"
#include "util/base/number.h"

struct stacks {
	struct dict nodes;
};

struct stack_node {
	uint32_t parent; /* NO_ID for an outermost frame */
	uint32_t key;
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

struct stack_node stacks_node(const struct stacks *stacks, uint32_t id);

/* Adds `from`, whose keys `key_map` translates. Returns its nodes' new ids; the caller frees. */
uint32_t *stacks_merge(struct stacks *into, const struct stacks *from, const uint32_t *key_map);

void stacks_release(struct stacks *stacks);

static inline uint32_t stacks_size(const struct stacks *stacks)
{
	return dict_size(&stacks->nodes);
}

#endif
