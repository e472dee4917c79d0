#include "util/compare/calls/tree.h"

#include "util/base/alloc.h"

static void count_keys(struct call_tree *tree, const struct stacks *stacks)
{
	tree->key_starts = must_calloc(tree->nr_keys + 1, sizeof(*tree->key_starts));
	array_for_each(node, &stacks->nodes)
		tree->key_starts[node->key + 1]++;
	for (size_t key = 0; key < tree->nr_keys; key++)
		tree->key_starts[key + 1] += tree->key_starts[key];
}

/* By key, where the next of its nodes goes in `by_key`. The caller frees it. */
static uint32_t *key_cursors(const struct call_tree *tree)
{
	return array_clone(tree->key_starts, (tree->nr_keys + 1) * sizeof(*tree->key_starts));
}

/* How many nodes each has below it, itself included. */
static uint32_t *measure_subtrees(const struct stacks *stacks)
{
	uint32_t *sizes = must_calloc(stacks_size(stacks), sizeof(*sizes));

	for (uint32_t id = stacks_size(stacks); id--;) {
		sizes[id]++;
		if (stacks_node(stacks, id).parent != NO_ID)
			sizes[stacks_node(stacks, id).parent] += sizes[id];
	}
	return sizes;
}

/* For each node, how many nodes its siblings with lower keys have. `by_key` is scratch space. */
static uint32_t *find_offsets(struct call_tree *tree, const struct stacks *stacks,
			      const uint32_t *sizes)
{
	uint32_t *offsets = must_calloc(tree->nr_nodes, sizeof(*offsets));
	uint32_t *taken =
		must_calloc((size_t)tree->nr_nodes + 1, sizeof(*taken)); /* by parent + 1 */
	uint32_t *cursors = key_cursors(tree);

	for (uint32_t id = 0; id < tree->nr_nodes; id++) {
		struct stack_node node = stacks_node(stacks, id);

		/* Most nodes have no sibling. */
		if (node.parent == NO_ID || sizes[node.parent] != sizes[id] + 1)
			tree->by_key[cursors[node.key]++] = id;
	}
	for (size_t key = 0; key < tree->nr_keys; key++) {
		for (uint32_t i = tree->key_starts[key]; i < cursors[key]; i++) {
			uint32_t id = tree->by_key[i], parent = stacks_node(stacks, id).parent;

			offsets[id] = taken[parent + 1];
			taken[parent + 1] += sizes[id];
		}
	}
	free(cursors);
	free(taken);
	return offsets;
}

static void index_keys(struct call_tree *tree)
{
	uint32_t *cursors = key_cursors(tree);

	for (uint32_t id = 0; id < tree->nr_nodes; id++)
		tree->by_key[cursors[tree->nodes[id].key]++] = id;

	/* From here on a cursor is the next node with its key, or else NO_ID. */
	memset(cursors, 0xff, tree->nr_keys * sizeof(*cursors));
	for (uint32_t id = tree->nr_nodes; id--;) {
		struct call_node *node = &tree->nodes[id];

		node->recurs = cursors[node->key] < node->end;
		cursors[node->key] = id;
	}
	free(cursors);
}

uint32_t *call_tree_build(struct call_tree *tree, const struct stacks *stacks, size_t nr_keys)
{
	*tree = (struct call_tree){ .nr_nodes = stacks_size(stacks) };
	if (!tree->nr_nodes)
		return NULL;
	tree->nr_keys = nr_keys;
	tree->by_key = must_calloc(tree->nr_nodes, sizeof(*tree->by_key));
	count_keys(tree, stacks);

	uint32_t *sizes = measure_subtrees(stacks);
	uint32_t *ids = find_offsets(tree, stacks, sizes);

	tree->nodes = must_calloc(tree->nr_nodes, sizeof(*tree->nodes));
	for (uint32_t id = 0; id < tree->nr_nodes; id++) {
		struct stack_node node = stacks_node(stacks, id);
		uint32_t parent = node.parent == NO_ID ? NO_ID : ids[node.parent];

		ids[id] += parent + 1;
		tree->nodes[ids[id]] =
			(struct call_node){ parent, node.key, .end = ids[id] + sizes[id] };
	}
	free(sizes);
	index_keys(tree);
	return ids;
}

struct node_range call_tree_with_key(const struct call_tree *tree, uint32_t key)
{
	if (key >= tree->nr_keys)
		return (struct node_range){ 0 };
	return (struct node_range){ tree->by_key + tree->key_starts[key],
				    tree->key_starts[key + 1] - tree->key_starts[key] };
}

struct node_range nodes_from(struct node_range calls, uint32_t first)
{
	size_t low = 0, high = 1;

	/* Those who walk the calls of a key seldom skip many. */
	while (high < calls.nr && calls.at[high] < first)
		high *= 2;
	for (high = MIN(high, calls.nr); low < high;) {
		size_t middle = low + (high - low) / 2;

		if (calls.at[middle] < first)
			low = middle + 1;
		else
			high = middle;
	}
	return low < calls.nr ? (struct node_range){ calls.at + low, calls.nr - low }
			      : (struct node_range){ 0 };
}

void call_tree_release(struct call_tree *tree)
{
	free(tree->nodes);
	free(tree->by_key);
	free(tree->key_starts);
	*tree = (struct call_tree){ 0 };
}
