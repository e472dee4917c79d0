#include "util/compare/call-tree.h"

#include "util/base/alloc.h"

#include <math.h>

/* Of the total. It bounds how often the search for lost callers walks the tree. */
#define NEGLIGIBLE_SHARE 0.001

enum reach {
	SELF,
	INCLUSIVE,
	INNERMOST, /* inclusive, less what runs under a deeper call of the same key */
};

struct fork {
	struct row *row;
	enum relation relation;
};

struct table_calls {
	const struct call_tree *tree;
	struct call_costs *costs;
	uint32_t *side_of; /* by run */

	/* While it is narrowed: by side, is it wanted? And the rows whose branches lack the others.
	 */
	bool *is_wanted;
	ARRAY(struct fork) narrow_forks;

	/* What is being added up for a row, and for one of its nodes. */
	struct run_sums of_row, of_node, of_self;
};

/* One place in the tree that a row stands for. */
struct anchor {
	uint32_t key;
	uint32_t node;
	uint32_t origin; /* among callers, the node whose cost is being traced upward */
};

typedef ARRAY(struct anchor) anchor_list;

void call_tree_begin(struct table *table, const struct call_tree *tree)
{
	struct table_calls *calls = table->calls = must_calloc(1, sizeof(*calls));

	calls->tree = tree;
	calls->costs = call_costs_new(tree, table->nr_runs);
	calls->side_of = must_calloc(table->nr_runs, sizeof(*calls->side_of));
	for (size_t side = 0; side < table->nr_sides; side++)
		for (size_t run = 0; run < table->sides[side].nr_runs; run++)
			calls->side_of[table->sides[side].first_run + run] = (uint32_t)side;
}

void call_tree_add_cost(struct table *table, uint32_t node, size_t run,
			const struct stack_cost *cost)
{
	call_costs_add(table->calls->costs, node, run, cost);
}

void table_calls_free(struct table_calls *calls)
{
	if (!calls)
		return;
	call_costs_free(calls->costs);
	free(calls->side_of);
	run_sums_release(&calls->of_row);
	run_sums_release(&calls->of_node);
	run_sums_release(&calls->of_self);
	free(calls);
}

/* The tree also has the stacks of other metrics. */
static bool has_cost(const struct table_calls *calls, uint32_t node)
{
	return call_costs_any(calls->costs, node, calls->tree->nodes[node].end);
}

static bool has_own_cost(const struct table_calls *calls, uint32_t node)
{
	return call_costs_any(calls->costs, node, node + 1);
}

bool call_tree_has_callers(const struct table *table)
{
	const struct table_calls *calls = table->calls;

	for (uint32_t id = 0; calls && id < calls->tree->nr_nodes; id = calls->tree->nodes[id].end)
		if (call_costs_any(calls->costs, id + 1, calls->tree->nodes[id].end))
			return true;
	return false;
}

/* A sample is a sample of every frame on its stack, but a call is a call of the innermost alone. */
static bool counts_calls(const struct table *table)
{
	return table->metric.records == RECORD_CALL;
}

/* The calls that follow the first and are not made from within it. */
static struct node_range after_first(const struct call_tree *tree, struct node_range calls)
{
	return nodes_from(calls, tree->nodes[calls.at[0]].end);
}

bool call_tree_leads_to(const struct row *caller, const struct row *callee)
{
	if (!caller->table->calls)
		return false;

	const struct call_tree *tree = caller->table->calls->tree;
	struct node_range outer = call_tree_with_key(tree, caller->key_id);
	struct node_range inner = call_tree_with_key(tree, callee->key_id);

	for (; outer.nr && inner.nr; outer = after_first(tree, outer)) {
		inner = nodes_from(inner, outer.at[0] + 1);
		if (inner.nr && inner.at[0] < tree->nodes[outer.at[0]].end)
			return true;
	}
	return false;
}

static void sum_reach(const struct table_calls *calls, uint32_t node, enum reach reach,
		      struct run_sums *sums)
{
	const struct call_tree *tree = calls->tree;
	uint32_t first = node, end = reach == SELF ? node + 1 : tree->nodes[node].end;

	if (reach == INNERMOST && tree->nodes[node].recurs) {
		struct node_range inner =
			nodes_from(call_tree_with_key(tree, tree->nodes[node].key), node + 1);

		for (; inner.nr && inner.at[0] < end; inner = after_first(tree, inner)) {
			call_costs_sum(calls->costs, first, inner.at[0], sums);
			first = tree->nodes[inner.at[0]].end;
		}
	}
	call_costs_sum(calls->costs, first, end, sums);
}

static number weight_of(struct cost cost, enum reach reach)
{
	return reach == SELF ? cost.weight : cost.weight + cost.hidden;
}

/* Adds a node to what is being summed for a row. */
static void add_node(const struct table *table, uint32_t node, enum reach reach)
{
	struct table_calls *calls = table->calls;

	if (!counts_calls(table)) {
		sum_reach(calls, node, reach, &calls->of_row);
		return;
	}
	sum_reach(calls, node, reach, &calls->of_node);
	sum_reach(calls, node, SELF, &calls->of_self);
	array_for_each(run, &calls->of_node.runs) {
		struct cost cost = calls->of_node.by_run.at[*run];
		uint64_t nr_calls = run_sums_at(&calls->of_self, *run)->count;

		/* An operator may have no GPU work of its own, and without a count no value. */
		cost.count = nr_calls ? nr_calls
				      : MAX(cost.count, (uint64_t)(weight_of(cost, reach) > 0));
		cost_add(run_sums_at(&calls->of_row, *run), cost);
	}
	run_sums_clear(&calls->of_node);
	run_sums_clear(&calls->of_self);
}

static int compare_ids(const void *left, const void *right, void *context)
{
	(void)context;
	return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

/* Gives the row what has been summed. */
static void settle(struct row *row, enum scope scope)
{
	const struct table *table = row->table;
	struct run_sums *sums = &table->calls->of_row;

	array_sort(&sums->runs, compare_ids, NULL);
	array_for_each(run, &sums->runs) {
		struct cost cost = sums->by_run.at[*run];
		size_t side = table->calls->side_of[*run];
		struct accum part = { 0 };

		if (table->calls->is_wanted && !table->calls->is_wanted[side])
			continue;
		accum_add_weight(&part, cost.count,
				 weight_of(cost, scope == SCOPE_SELF ? SELF : INCLUSIVE));
		row_add(row, side, scope, *run - table->sides[side].first_run, &part);
		accum_release(&part);
	}
	run_sums_clear(sums);
}

static void add_function(struct table *table, uint32_t key)
{
	const struct table_calls *own = table->calls;
	struct node_range calls = call_tree_with_key(own->tree, key);

	if (counts_calls(table))
		for (size_t i = 0; i < calls.nr; i++)
			add_node(table, calls.at[i], INNERMOST);
	else
		for (; calls.nr; calls = after_first(own->tree, calls))
			add_node(table, calls.at[0], INCLUSIVE);
	if (own->of_row.runs.nr)
		settle(table_entry(table, key), SCOPE_INCLUSIVE);
}

void call_tree_finish(struct table *table, const uint32_t *ids, bool relative)
{
	struct table_calls *calls = table->calls;

	call_costs_close(calls->costs, ids);
	for (uint32_t key = 0; key < table->keys->keys.nr; key++)
		add_function(table, key);

	/* A total of only what the filters keep lacks the callees that they hide. */
	if (relative && counts_calls(table)) {
		table->total->has_inclusive = true;
		call_costs_sum(calls->costs, 0, calls->tree->nr_nodes, &calls->of_row);
		settle(table->total, SCOPE_INCLUSIVE);
	}
}

void call_tree_add_net(struct row *net)
{
	const struct call_tree *tree = net->table->calls->tree;
	id_list nodes = { 0 };
	uint32_t covered = 0;

	array_for_each(part, &net->links->below[RELATION_MEMBERS]) {
		struct node_range calls = call_tree_with_key(tree, (*part)->key_id);

		for (size_t i = 0; i < calls.nr; i++)
			array_push(&nodes, calls.at[i]);
	}
	array_sort(&nodes, compare_ids, NULL);
	array_for_each(node, &nodes) {
		if (*node < covered)
			continue;
		add_node(net->table, *node, INCLUSIVE);
		covered = tree->nodes[*node].end;
	}
	settle(net, SCOPE_INCLUSIVE);
	array_release(&nodes);
}

static void add_anchor(anchor_list *anchors, const struct table_calls *calls, uint32_t node,
		       uint32_t origin)
{
	if (node != NO_ID && has_cost(calls, origin))
		array_push(anchors, (struct anchor){ calls->tree->nodes[node].key, node, origin });
}

static void add_siblings(anchor_list *anchors, const struct table_calls *calls, uint32_t first,
			 uint32_t end)
{
	for (uint32_t id = first; id < end; id = calls->tree->nodes[id].end)
		add_anchor(anchors, calls, id, id);
}

static void add_neighbours(anchor_list *anchors, const struct table_calls *calls,
			   struct anchor from, enum relation relation)
{
	const struct call_node *node = &calls->tree->nodes[from.node];

	if (relation == RELATION_CALLEES)
		add_siblings(anchors, calls, from.node + 1, node->end);
	else
		add_anchor(anchors, calls, node->parent, from.origin);
}

static anchor_list find_neighbours(const struct row *row, enum relation relation)
{
	const struct table_calls *calls = row->table->calls;
	anchor_list found = { 0 };

	if (row->role == ROW_PART) {
		for (size_t i = 0; i < row->links->nr_anchors; i++)
			add_neighbours(&found, calls, row->links->anchors[i], relation);
	} else if (row->role == ROW_ENTRY) {
		struct node_range own = call_tree_with_key(calls->tree, row->key_id);

		while (own.nr) {
			add_neighbours(&found, calls,
				       (struct anchor){ .node = own.at[0], .origin = own.at[0] },
				       relation);
			own = relation == RELATION_CALLERS ? nodes_from(own, own.at[0] + 1)
							   : after_first(calls->tree, own);
		}
	} else if (row->role == ROW_TOTAL && relation == RELATION_CALLEES) {
		add_siblings(&found, calls, 0, calls->tree->nr_nodes);
	}
	return found;
}

static int compare_anchors(const void *left, const void *right, void *context)
{
	const struct anchor *a = left, *b = right;

	(void)context;
	return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->origin, b->origin);
}

static void measure_anchors(struct row *row, enum scope scope, enum reach reach)
{
	for (size_t i = 0; i < row->links->nr_anchors; i++)
		add_node(row->table, row->links->anchors[i].origin, reach);
	settle(row, scope);
}

static void add_child(struct row *row, enum relation relation, const struct anchor *anchors,
		      size_t count)
{
	struct row *child = table_new_row(row->table, anchors->key, ROW_PART);
	size_t size = count * sizeof(*anchors);

	row_links(child)->anchors = memcpy(arena_alloc(&row->table->storage, size), anchors, size);
	child->links->nr_anchors = count;
	measure_anchors(child, SCOPE_SELF, SELF);
	measure_anchors(child, SCOPE_INCLUSIVE,
			relation == RELATION_CALLEES ? INCLUSIVE : INNERMOST);
	array_push(&row->links->below[relation], child);
}

/* Most callers of most functions have no cost but the inclusive one, so those are made apart. */
static void make_children(struct row *row, enum relation relation, enum scope scope)
{
	struct table_calls *calls = row->table->calls;
	anchor_list anchors = find_neighbours(row, relation);
	bool *known = row->links->known[relation];

	array_sort(&anchors, compare_anchors, NULL);
	for (size_t first = 0, end = 0; first < anchors.nr; first = end) {
		bool has_own = false;

		for (; end < anchors.nr && anchors.at[end].key == anchors.at[first].key; end++)
			has_own = has_own || has_own_cost(calls, anchors.at[end].origin);
		if (has_own ? !known[SCOPE_SELF] : scope == SCOPE_INCLUSIVE)
			add_child(row, relation, &anchors.at[first], end - first);
	}
	array_release(&anchors);
	known[SCOPE_SELF] = known[scope] = true;
	if (calls->is_wanted)
		array_push(&calls->narrow_forks, (struct fork){ row, relation });
}

const row_list *row_children_in(struct row *row, enum relation relation, enum scope scope)
{
	static const row_list none;

	if (relation == RELATION_MEMBERS && row->role == ROW_TOTAL)
		return &row->table->entries;
	if (relation != RELATION_MEMBERS && row->table->calls &&
	    !row_links(row)->known[relation][scope])
		make_children(row, relation, scope);
	return row->links ? &row->links->below[relation] : &none;
}

void call_tree_narrow(struct table *table, const size_t *sides, size_t nr_sides)
{
	table->calls->is_wanted = must_calloc(table->nr_sides, sizeof(bool));
	for (size_t i = 0; i < nr_sides; i++)
		table->calls->is_wanted[sides[i]] = true;
}

void call_tree_widen(struct table *table)
{
	struct table_calls *calls = table->calls;

	array_for_each(fork, &calls->narrow_forks) {
		struct links *links = fork->row->links;

		array_release(&links->below[fork->relation]);
		memset(links->known[fork->relation], 0, sizeof(links->known[0]));
	}
	array_release(&calls->narrow_forks);
	free(calls->is_wanted);
	calls->is_wanted = NULL;
}

/* A node's value on two sides, as a row would have it. Returns whether either has any. */
static bool node_values(const struct table *table, uint32_t node, enum reach reach,
			struct side_pair pair, number values[2])
{
	struct table_calls *calls = table->calls;
	const size_t sides[] = { pair.base, pair.variant };
	bool has_any = false;

	add_node(table, node, reach);
	for (int i = 0; i < 2; i++) {
		number sum = 0;

		array_for_each(run, &calls->of_row.runs) {
			if (calls->side_of[*run] != sides[i] ||
			    !calls->of_row.by_run.at[*run].count)
				continue;
			sum += weight_of(calls->of_row.by_run.at[*run], reach);
			has_any = true;
		}
		values[i] = table_mean(table, sides[i], sum);
	}
	run_sums_clear(&calls->of_row);
	return has_any;
}

void call_tree_walk(const struct table *table, struct side_pair pair, stack_visitor *visit,
		    void *context)
{
	const struct table_calls *calls = table->calls;
	const struct call_node *nodes = calls->tree->nodes;
	id_list ends = { 0 }; /* of the current node's callers */
	bool goes_on = true;

	for (uint32_t id = 0; id < calls->tree->nr_nodes && goes_on; id++) {
		number values[2];

		if (!has_cost(calls, id))
			continue;
		while (ends.nr && array_last(&ends) <= id)
			ends.nr--;

		bool has_own =
			has_own_cost(calls, id) && node_values(table, id, SELF, pair, values);

		goes_on = visit(context, table_find_entry(table, nodes[id].key), ends.nr,
				has_own ? values : NULL);
		array_push(&ends, nodes[id].end);
	}
	array_release(&ends);
}

double *call_tree_lost_callers(const struct table *table, struct side_pair pair)
{
	const struct call_tree *tree = table->calls->tree;
	size_t nr_keys = table->keys->keys.nr;
	double *lost = must_calloc(nr_keys, sizeof(*lost));
	double total = (double)row_value(table->total, pair.base, SCOPE_SELF);

	/* The outermost node for which each was last seen, plus one. */
	uint32_t *key_seen = must_calloc(nr_keys, sizeof(*key_seen));
	uint32_t *node_seen = must_calloc(tree->nr_nodes, sizeof(*node_seen));

	for (uint32_t root = 0; root < tree->nr_nodes; root = tree->nodes[root].end) {
		struct node_range calls = call_tree_with_key(tree, tree->nodes[root].key);
		uint32_t mark = root + 1;
		number values[2];

		if (calls.nr == 1 || !node_values(table, root, INCLUSIVE, pair, values))
			continue;

		double excess = (double)values[1] - (double)values[0];

		if (fabs(excess) < NEGLIGIBLE_SHARE * total)
			continue;
		key_seen[tree->nodes[root].key] = mark;
		for (size_t i = 0; i < calls.nr; i++) {
			for (uint32_t id = calls.at[i]; id != NO_ID && node_seen[id] != mark;
			     id = tree->nodes[id].parent) {
				uint32_t caller = tree->nodes[id].key;

				lost[caller] += key_seen[caller] == mark ? 0 : excess;
				key_seen[caller] = node_seen[id] = mark;
			}
		}
	}
	free(key_seen);
	free(node_seen);
	return lost;
}
