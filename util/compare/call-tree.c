#include "util/compare/call-tree.h"

#include "util/base/alloc.h"

#include <math.h>

/* Of the total. It bounds how often the search for lost callers walks the tree. */
#define NEGLIGIBLE_SHARE 0.001

/* Each is a node or NO_ID. */
struct call_links {
	uint32_t first_callee;
	uint32_t next_sibling;
	uint32_t next_with_key;
	uint32_t recursion_of; /* the nearest caller with the same key */
};

enum reach {
	SELF,
	INCLUSIVE,
	INNERMOST, /* inclusive, less what runs under a deeper call of the same key */
	NR_REACHES,
};

struct call_costs {
	const struct call_tree *tree;
	size_t nr_runs;
	struct cost (*by_node)[NR_REACHES]; /* nr_runs items for each node */
};

/* One place in the tree that a row stands for. */
struct anchor {
	uint32_t key;
	uint32_t node;
	uint32_t origin; /* among callers, the node whose cost is being traced upward */
};

typedef ARRAY(struct anchor) anchor_list;

static uint32_t *no_ids(size_t count)
{
	return memset(must_calloc(count, sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

/* Walks the tree depth first, without recursion, since stacks can be very deep. */
static void find_recursion(struct call_tree *tree, size_t nr_keys)
{
	uint32_t *open = no_ids(nr_keys); /* by key, the deepest node on the current path */
	uint32_t id = tree->first_outermost;

	while (id != NO_ID) {
		uint32_t key = stacks_node(&tree->stacks, id).key;
		uint32_t next = tree->links[id].first_callee;

		tree->links[id].recursion_of = open[key];
		open[key] = id;
		while (next == NO_ID && id != NO_ID) {
			struct stack_node node = stacks_node(&tree->stacks, id);

			open[node.key] = tree->links[id].recursion_of;
			next = tree->links[id].next_sibling;
			id = node.parent;
		}
		id = next;
	}
	free(open);
}

void call_tree_link(struct call_tree *tree, size_t nr_keys)
{
	tree->links = must_calloc(stacks_size(&tree->stacks), sizeof(*tree->links));
	tree->first_with_key = no_ids(nr_keys);
	tree->first_outermost = NO_ID;
	for (uint32_t id = 0; id < stacks_size(&tree->stacks); id++) {
		struct stack_node node = stacks_node(&tree->stacks, id);
		uint32_t *first_sibling = node.parent == NO_ID
						  ? &tree->first_outermost
						  : &tree->links[node.parent].first_callee;

		tree->links[id] = (struct call_links){
			.first_callee = NO_ID,
			.next_sibling = *first_sibling,
			.next_with_key = tree->first_with_key[node.key],
		};
		*first_sibling = tree->first_with_key[node.key] = id;
	}
	find_recursion(tree, nr_keys);
}

void call_tree_release(struct call_tree *tree)
{
	stacks_release(&tree->stacks);
	free(tree->links);
	free(tree->first_with_key);
	*tree = (struct call_tree){ 0 };
}

struct call_costs *call_costs_new(const struct call_tree *tree, size_t nr_runs)
{
	struct call_costs *costs = must_calloc(1, sizeof(*costs));

	costs->tree = tree;
	costs->nr_runs = nr_runs;
	costs->by_node = must_calloc(stacks_size(&tree->stacks) * nr_runs, sizeof(*costs->by_node));
	return costs;
}

static struct cost *costs_at(const struct call_costs *costs, uint32_t node, size_t run)
{
	return costs->by_node[node * costs->nr_runs + run];
}

void call_costs_add(struct call_costs *costs, uint32_t node, size_t run, struct cost self)
{
	cost_add(&costs_at(costs, node, run)[SELF], self);
}

void call_costs_free(struct call_costs *costs)
{
	if (costs)
		free(costs->by_node);
	free(costs);
}

/* The tree also has the stacks of other metrics. */
static bool has_cost(const struct call_costs *costs, uint32_t node)
{
	for (size_t run = 0; run < costs->nr_runs; run++)
		if (costs_at(costs, node, run)[INCLUSIVE].count ||
		    costs_at(costs, node, run)[INCLUSIVE].weight > 0)
			return true;
	return false;
}

bool call_tree_has_callers(const struct table *table)
{
	const struct call_costs *calls = table->calls;

	for (uint32_t id = 0; calls && id < stacks_size(&calls->tree->stacks); id++)
		if (stacks_node(&calls->tree->stacks, id).parent != NO_ID && has_cost(calls, id))
			return true;
	return false;
}

/* A sample is a sample of every frame on its stack, but a call is a call of the innermost alone. */
static bool counts_calls(const struct table *table)
{
	return table->metric.records == RECORD_CALL;
}

/* An operator may have no GPU work of its own, and a row without a count would have no value. */
static uint64_t count_of(const struct table *table, const struct cost *costs, enum reach reach)
{
	if (!counts_calls(table))
		return costs[reach].count;
	return costs[SELF].count ? costs[SELF].count
				 : MAX(costs[reach].count, (uint64_t)(costs[reach].weight > 0));
}

static void add_to_row(struct row *row, enum scope scope, uint32_t node, enum reach reach)
{
	const struct table *table = row->table;

	for (size_t side = 0; side < table->nr_sides; side++) {
		for (size_t run = 0; run < table->sides[side].nr_runs; run++) {
			const struct cost *costs =
				costs_at(table->calls, node, table->sides[side].first_run + run);
			struct accum part = { 0 };

			accum_add_weight(&part, count_of(table, costs, reach), costs[reach].weight);
			row_add(row, side, scope, run, &part);
		}
	}
}

/* Its callees, which have higher ids, have already passed their costs up. */
static void pass_cost_up(const struct call_costs *calls, uint32_t id, size_t run)
{
	struct cost *costs = costs_at(calls, id, run);
	uint32_t parent = stacks_node(&calls->tree->stacks, id).parent;
	uint32_t outer = calls->tree->links[id].recursion_of;

	cost_add(&costs[INCLUSIVE], costs[SELF]);
	costs[INCLUSIVE].weight += costs[SELF].hidden;
	cost_add(&costs[INNERMOST], costs[INCLUSIVE]);
	if (parent != NO_ID)
		cost_add(&costs_at(calls, parent, run)[INCLUSIVE], costs[INCLUSIVE]);
	if (outer != NO_ID) {
		costs_at(calls, outer, run)[INNERMOST].weight -= costs[INCLUSIVE].weight;
		costs_at(calls, outer, run)[INNERMOST].count -= costs[INCLUSIVE].count;
	}
}

/* A total of only what the filters keep lacks the callees that they hide. */
static void add_inclusive_total(struct table *table)
{
	struct row *total = table->total;

	total->measures[SCOPE_INCLUSIVE] =
		arena_alloc(&table->storage, table->nr_sides * sizeof(struct measure));
	for (size_t side = 0; side < table->nr_sides; side++) {
		for (size_t run = 0; run < table->sides[side].nr_runs; run++) {
			size_t slot = table->sides[side].first_run + run;
			struct accum sum = { 0 };

			for (uint32_t id = stacks_size(&table->calls->tree->stacks); id--;) {
				struct cost own = costs_at(table->calls, id, slot)[SELF];

				accum_add_weight(&sum, own.count, own.weight + own.hidden);
			}
			row_add(total, side, SCOPE_INCLUSIVE, run, &sum);
		}
	}
}

void call_tree_add_inclusive(struct table *table, bool relative)
{
	const struct call_tree *tree = table->calls->tree;

	for (uint32_t id = stacks_size(&tree->stacks); id--;) {
		for (size_t run = 0; run < table->nr_runs; run++)
			pass_cost_up(table->calls, id, run);
		if (!has_cost(table->calls, id))
			continue;
		struct row *entry = table_entry(table, stacks_node(&tree->stacks, id).key);

		if (counts_calls(table))
			add_to_row(entry, SCOPE_INCLUSIVE, id, INNERMOST);
		else if (tree->links[id].recursion_of == NO_ID)
			add_to_row(entry, SCOPE_INCLUSIVE, id, INCLUSIVE);
	}
	if (relative && counts_calls(table))
		add_inclusive_total(table);
}

static bool is_below_a_part(const struct row *net, uint32_t id)
{
	const struct stacks *stacks = &net->table->calls->tree->stacks;

	while ((id = stacks_node(stacks, id).parent) != NO_ID) {
		const struct row *caller =
			table_find_entry(net->table, stacks_node(stacks, id).key);

		if (caller && row_net(caller) == net)
			return true;
	}
	return false;
}

void call_tree_add_net(struct row *net)
{
	const struct call_tree *tree = net->table->calls->tree;

	array_for_each(part, &net->links->below[RELATION_MEMBERS])
		for (uint32_t id = tree->first_with_key[(*part)->key_id]; id != NO_ID;
		     id = tree->links[id].next_with_key)
			if (!is_below_a_part(net, id))
				add_to_row(net, SCOPE_INCLUSIVE, id, INCLUSIVE);
}

static void add_anchor(anchor_list *anchors, const struct call_costs *costs, uint32_t node,
		       uint32_t origin)
{
	if (node != NO_ID && has_cost(costs, origin))
		array_push(anchors, (struct anchor){ stacks_node(&costs->tree->stacks, node).key,
						     node, origin });
}

static void add_siblings(anchor_list *anchors, const struct call_costs *costs, uint32_t first)
{
	for (uint32_t id = first; id != NO_ID; id = costs->tree->links[id].next_sibling)
		add_anchor(anchors, costs, id, id);
}

static void add_neighbours(anchor_list *anchors, const struct call_costs *costs, struct anchor from,
			   enum relation relation)
{
	const struct call_tree *tree = costs->tree;

	if (relation == RELATION_CALLEES)
		add_siblings(anchors, costs, tree->links[from.node].first_callee);
	else
		add_anchor(anchors, costs, stacks_node(&tree->stacks, from.node).parent,
			   from.origin);
}

static anchor_list find_neighbours(const struct row *row, enum relation relation)
{
	const struct call_costs *costs = row->table->calls;
	const struct call_tree *tree = costs->tree;
	anchor_list found = { 0 };

	if (row->role == ROW_PART) {
		for (size_t i = 0; i < row->links->nr_anchors; i++)
			add_neighbours(&found, costs, row->links->anchors[i], relation);
	} else if (row->role == ROW_ENTRY) {
		for (uint32_t id = tree->first_with_key[row->key_id]; id != NO_ID;
		     id = tree->links[id].next_with_key)
			if (relation == RELATION_CALLERS || tree->links[id].recursion_of == NO_ID)
				add_neighbours(&found, costs,
					       (struct anchor){ .node = id, .origin = id },
					       relation);
	} else if (row->role == ROW_TOTAL && relation == RELATION_CALLEES) {
		add_siblings(&found, costs, tree->first_outermost);
	}
	return found;
}

static int compare_anchors(const void *left, const void *right, void *context)
{
	const struct anchor *a = left, *b = right;

	(void)context;
	return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->origin, b->origin);
}

static void make_children(struct row *row, enum relation relation)
{
	anchor_list anchors = find_neighbours(row, relation);
	struct anchor *kept = arena_alloc(&row->table->storage, anchors.nr * sizeof(*kept));
	struct row *child = NULL;

	array_sort(&anchors, compare_anchors, NULL);
	array_for_each(anchor, &anchors) {
		if (!child || child->key_id != anchor->key) {
			child = table_new_row(row->table, anchor->key, ROW_PART);
			row_links(child)->anchors = kept;
			array_push(&row->links->below[relation], child);
		}
		add_to_row(child, SCOPE_INCLUSIVE, anchor->origin,
			   relation == RELATION_CALLEES ? INCLUSIVE : INNERMOST);
		add_to_row(child, SCOPE_SELF, anchor->origin, SELF);
		*kept++ = *anchor;
		child->links->nr_anchors++;
	}
	array_release(&anchors);
	row->links->known[relation] = true;
}

const row_list *row_children(struct row *row, enum relation relation)
{
	static const row_list none;

	if (relation == RELATION_MEMBERS && row->role == ROW_TOTAL)
		return &row->table->entries;
	if (relation != RELATION_MEMBERS && row->table->calls && !row_links(row)->known[relation])
		make_children(row, relation);
	return row->links ? &row->links->below[relation] : &none;
}

static double inclusive_value(const struct table *table, uint32_t node, size_t side)
{
	const struct table_side *own = &table->sides[side];
	number sum = 0;

	for (size_t run = 0; run < own->nr_runs; run++)
		sum += costs_at(table->calls, node, own->first_run + run)[INCLUSIVE].weight;
	return (double)(sum / (own->nr_runs * own->divisor));
}

double *call_tree_lost_callers(const struct table *table, struct side_pair pair)
{
	const struct call_tree *tree = table->calls->tree;
	size_t nr_keys = table->keys->keys.nr;
	double *lost = must_calloc(nr_keys, sizeof(*lost));
	double total = (double)row_value(table->total, pair.base, SCOPE_SELF);

	/* The outermost node for which each was last seen. */
	uint32_t *key_seen = no_ids(nr_keys), *node_seen = no_ids(stacks_size(&tree->stacks));

	for (uint32_t root = tree->first_outermost; root != NO_ID;
	     root = tree->links[root].next_sibling) {
		double excess = inclusive_value(table, root, pair.variant) -
				inclusive_value(table, root, pair.base);
		uint32_t key = stacks_node(&tree->stacks, root).key;

		if (fabs(excess) < NEGLIGIBLE_SHARE * total)
			continue;
		key_seen[key] = root;
		for (uint32_t call = tree->first_with_key[key]; call != NO_ID;
		     call = tree->links[call].next_with_key) {
			for (uint32_t id = call; id != NO_ID && node_seen[id] != root;
			     id = stacks_node(&tree->stacks, id).parent) {
				uint32_t caller = stacks_node(&tree->stacks, id).key;

				lost[caller] += key_seen[caller] == root ? 0 : excess;
				key_seen[caller] = node_seen[id] = root;
			}
		}
	}
	free(key_seen);
	free(node_seen);
	return lost;
}
