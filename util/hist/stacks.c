#include "util/hist/stacks.h"

#include "util/base/alloc.h"

uint32_t stacks_push(struct stacks *stacks, uint32_t parent, uint32_t key)
{
	struct stack_node node = { parent, key };

	return dict_intern(&stacks->nodes, BYTES_OF(node));
}

struct stack_node stacks_node(const struct stacks *stacks, uint32_t id)
{
	struct stack_node node;

	memcpy(&node, dict_key(&stacks->nodes, id).at, sizeof(node));
	return node;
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
	dict_release(&stacks->nodes);
}
