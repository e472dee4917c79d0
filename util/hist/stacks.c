#include "util/hist/stacks.h"

#include "util/base/alloc.h"

static bool is_node(const struct stacks *stacks, uint32_t id, struct stack_node node)
{
	return stacks->nodes.at[id].parent == node.parent && stacks->nodes.at[id].key == node.key;
}

/* A new stack adds its frames one after another, so most nodes are found without the index. */
static bool follows_its_parent(const struct stacks *stacks, uint32_t id)
{
	return stacks->nodes.at[id].parent + 1 == id;
}

/* The slot that holds the node's id plus one, or the free one where that belongs. */
static uint32_t *probe(const struct stacks *stacks, struct stack_node node)
{
	uint64_t hash = ((uint64_t)node.parent << 32 | node.key) * GOLDEN_RATIO;
	size_t mask = stacks->nr_slots - 1;

	hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93ULL >> 32;
	for (size_t i = hash & mask;; i = (i + 1) & mask)
		if (!stacks->slots[i] || is_node(stacks, stacks->slots[i] - 1, node))
			return &stacks->slots[i];
}

/* This passes over all nodes, so a large tree starts with a large index. */
static void grow_index(struct stacks *stacks)
{
	free(stacks->slots);
	stacks->nr_slots = MAX(2 * stacks->nr_slots, 16);
	while (stacks->nr_slots < stacks->nodes.nr / 8)
		stacks->nr_slots *= 2;
	stacks->slots = must_calloc(stacks->nr_slots, sizeof(*stacks->slots));
	for (uint32_t id = 0; id < stacks_size(stacks); id++)
		if (!follows_its_parent(stacks, id))
			*probe(stacks, stacks_node(stacks, id)) = id + 1;
}

static uint32_t add_node(struct stacks *stacks, struct stack_node node)
{
	if (stacks_size(stacks) == NO_ID - 1)
		out_of_memory();
	array_push(&stacks->nodes, node);
	return stacks_size(stacks) - 1;
}

uint32_t stacks_push(struct stacks *stacks, uint32_t parent, uint32_t key)
{
	struct stack_node node = { parent, key };
	uint32_t next = parent + 1;

	if (next == stacks_size(stacks))
		return add_node(stacks, node);
	if (is_node(stacks, next, node))
		return next;
	if (2 * stacks->nr_indexed >= stacks->nr_slots)
		grow_index(stacks);

	uint32_t *slot = probe(stacks, node);

	if (!*slot) {
		*slot = add_node(stacks, node) + 1;
		stacks->nr_indexed++;
	}
	return *slot - 1;
}

uint32_t *stacks_merge(struct stacks *into, const struct stacks *from, const uint32_t *key_map)
{
	uint32_t *node_map = must_calloc(stacks_size(from), sizeof(*node_map));

	for (uint32_t id = 0; id < stacks_size(from); id++) {
		struct stack_node node = stacks_node(from, id);
		uint32_t parent = node.parent == NO_ID ? NO_ID : node_map[node.parent];

		node_map[id] = stacks_push(into, parent, key_map[node.key]);
	}
	return node_map;
}

void stacks_release(struct stacks *stacks)
{
	array_release(&stacks->nodes);
	free(stacks->slots);
	*stacks = (struct stacks){ 0 };
}

const id_list *stack_map_missing(struct stack_map *map, const struct stacks *from, uint32_t node)
{
	array_extend(&map->by_node, stacks_size(from));
	map->missing.nr = 0;
	for (uint32_t id = node; id != NO_ID && !map->by_node.at[id];
	     id = stacks_node(from, id).parent)
		array_push(&map->missing, id);
	return &map->missing;
}

void stack_map_set(struct stack_map *map, uint32_t node, uint32_t to)
{
	map->by_node.at[node] = to + 1;
	array_push(&map->known, node);
}

void stack_map_clear(struct stack_map *map)
{
	array_for_each(node, &map->known)
		map->by_node.at[*node] = 0;
	map->known.nr = 0;
}

void stack_map_release(struct stack_map *map)
{
	array_release(&map->by_node);
	array_release(&map->known);
	array_release(&map->missing);
}
