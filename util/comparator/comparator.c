#include "util/comparator/comparator.h"

#include "util/base/alloc.h"
#include "util/comparator/effect.h"
#include "util/comparator/figures.h"
#include "util/comparator/findings.h"

#include <math.h>

#define TABLE_NAME "tree"

struct builder {
	struct figure_source source;
	const struct node_plan *node; /* being filled */
};

static struct group *new_group(struct builder *builder, const char *label, const row_list *entries)
{
	struct comparator *tree = builder->source.tree;
	struct group *group = must_calloc(1, sizeof(*group));

	group->row = tree_new_row(tree, *label ? label : "(none)", ROW_GROUP);
	group->label = group->row->key[0];
	group->query = arena_copy(&tree->keys.storage, span_of(builder->node->composed));
	group->has_data = entries->nr;
	add_group_figures(&builder->source, group, &builder->node->settings, entries);
	array_push(&tree->all_groups, group);
	return group;
}

static int by_field(const void *left, const void *right, void *context)
{
	const struct row *const *a = left, *const *b = right;
	size_t place = *(const size_t *)context;
	int order = strverscmp((*a)->key[place], (*b)->key[place]);

	return order ? order : COMPARE((*a)->id, (*b)->id);
}

/* What an operation sorts by, largest first. */
struct ranked_group {
	struct group *group;
	number rank;
	size_t position; /* by name */
};

static int by_rank(const void *left, const void *right, void *context)
{
	const struct ranked_group *a = left, *b = right;

	(void)context;
	return a->rank != b->rank ? COMPARE(b->rank, a->rank) : COMPARE(a->position, b->position);
}

static number rank_in_pair(const struct group *group, const row_list *entries,
			   enum operation_order order, struct side_pair pair)
{
	number calls = 0;

	if (order == ORDER_REGRESSION && pair.variant != pair.base)
		return figure_growth(group->row, pair);
	if (order != ORDER_COUNT)
		return row_stated(group->row)[pair.variant];
	array_for_each(entry, entries)
		calls += row_pooled(*entry, pair.variant, SCOPE_SELF)->count;
	return calls;
}

static number rank_of(const struct builder *builder, const struct group *group,
		      const row_list *entries)
{
	enum operation_order order = builder->node->settings.order;
	number rank = -INFINITY;

	if (!group->is_operation || order == ORDER_NAME)
		return 0;
	array_for_each(pair, &builder->source.tree->pairs)
		rank = fmaxl(rank, rank_in_pair(group, entries, order, *pair));
	return rank;
}

typedef bool figure_test(const struct row *figure, struct side_pair pair, double threshold);

/* Hiding a group takes every side, not only those shown: the browser can turn to any. */
static bool holds_on_any_side(const struct comparator *tree, const struct group *group,
			      figure_test *test, double threshold)
{
	struct side_pair pair = tree->pairs.at[0];

	for (pair.variant = 0; pair.variant < tree->table->nr_sides; pair.variant++)
		array_for_each(figure, &group->judged)
			if (test(*figure, pair, threshold))
				return true;
	return false;
}

static bool changes_by(const struct row *figure, struct side_pair pair, double threshold)
{
	double change = figure_change(figure, pair);

	return isnan(change) ? figure_effect(figure, pair) != EFFECT_NEGLIGIBLE
			     : fabs(change) >= threshold;
}

static bool has_effect(const struct row *figure, struct side_pair pair, double threshold)
{
	(void)threshold;
	return figure_effect(figure, pair) != EFFECT_NEGLIGIBLE;
}

static bool reaches_threshold(const struct builder *builder, const struct group *group)
{
	double threshold = builder->node->settings.threshold;

	return threshold <= 0 ||
	       holds_on_any_side(builder->source.tree, group, changes_by, threshold);
}

/* Gives `parent` a child for each value of the field at `level` of the grouping. */
static void add_level(struct builder *builder, struct group *parent, row_list *entries,
		      size_t level)
{
	const struct node_settings *settings = &builder->node->settings;
	size_t place = (size_t)key_layout_find_name(&builder->source.detailed->keys.layout,
						    span_of(settings->group_by.fields[level].name));
	ARRAY(struct ranked_group) ranked = { 0 };

	array_sort(entries, by_field, &place);
	for (size_t start = 0, end = 0; start < entries->nr; start = end) {
		const char *value = entries->at[start]->key[place];

		while (end < entries->nr && entries->at[end]->key[place] == value)
			end++;
		row_list own = { entries->at + start, end - start };
		struct group *child = new_group(builder, value, &own);

		child->is_operation = level + 1 == settings->group_by.nr;
		if (child->is_operation)
			child->row->role = ROW_ENTRY;
		else
			add_level(builder, child, &own, level + 1);
		if (!child->is_operation || reaches_threshold(builder, child))
			array_push(&ranked, (struct ranked_group){
						    child, rank_of(builder, child, &own), start });
	}
	array_sort(&ranked, by_rank, NULL);
	array_for_each(item, &ranked)
		array_push(&parent->children, item->group);
	array_release(&ranked);
}

static void add_nodes(struct builder *builder, const row_list *all_entries)
{
	const struct comparator_plan *plan = builder->source.plan;
	int membership = key_layout_find(&builder->source.detailed->keys.layout, FIELD_NODES);
	ARRAY(struct group *) groups = { 0 };

	array_for_each(node, &plan->nodes) {
		row_list entries = { 0 };

		array_for_each(entry, all_entries)
			if ((*entry)->key[membership][groups.nr] == '1')
				array_push(&entries, *entry);
		builder->node = node;
		struct group *group = new_group(builder, node->name, &entries);

		group->is_node = true;
		add_level(builder, group, &entries, 0);
		size_t parent = plan->classes.list.at[groups.nr].parent;
		if (parent < groups.nr)
			array_push(&groups.at[parent]->children, group);
		else
			array_push(&builder->source.tree->nodes, group);
		array_push(&groups, group);
		array_release(&entries);
	}
	array_release(&groups);
}

static struct row *add_heading(struct comparator *tree, struct row *holder, const char *label)
{
	struct row *heading = tree_new_row(tree, label, holder ? ROW_PART : ROW_GROUP);

	table_add_member(tree->table, holder, heading);
	return heading;
}

/* A group's own row has its total time, so that figure would only repeat it. */
static void add_figure_rows(struct row *holder, const row_list *figures)
{
	array_for_each(figure, figures) {
		bool is_zero = true;

		for (size_t side = 0; side < (*figure)->table->nr_sides; side++)
			is_zero &= !(row_stated(*figure)[side] > 0);
		if (!is_zero && strcmp((*figure)->key[0], "dur_total") != 0)
			table_add_member(holder->table, holder, *figure);
	}
}

static bool is_unchanged(const struct comparator *tree, const struct group *group)
{
	if (holds_on_any_side(tree, group, has_effect, 0))
		return false;
	array_for_each(child, &group->children)
		if (!is_unchanged(tree, *child))
			return false;
	return group->has_data;
}

static void add_rows(struct comparator *tree, struct row *holder, const struct group *group,
		     bool compact)
{
	struct row *row = group->row;

	table_add_member(tree->table, holder, row);
	if (!group->has_data || (compact && is_unchanged(tree, group))) {
		add_heading(tree, row, group->has_data ? "(no change)" : "(no data)");
		return;
	}
	add_figure_rows(group->is_operation ? row : add_heading(tree, row, "SUMMARY"),
			&group->figures);
	array_for_each(child, &group->children)
		add_rows(tree, row, *child, compact);
}

/* Its total, and so its headline, are those of the durations. */
static struct table *new_table(struct comparator *tree, const struct table *durations)
{
	struct table *table = must_calloc(1, sizeof(*table));

	*table = (struct table){
		.comparison = durations->comparison,
		.keys = &tree->keys,
		.metric = durations->metric,
		.sides = durations->sides,
		.nr_sides = durations->nr_sides,
		.nr_runs = durations->nr_runs,
		.total = durations->total,
		.in_order = true,
		.usual_columns = "baseline,variant,diff,change,cohen,stdev",
	};
	table->metric.name = table->metric.meaning = TABLE_NAME;
	table->metric.prominence = METRIC_LEADING;
	return table;
}

static void choose_pairs(struct comparator *tree, struct pair_choice shown)
{
	size_t nr_sides = tree->table->nr_sides;

	if (shown.chosen) {
		array_push(&tree->pairs, (struct side_pair){ shown.base, shown.variant });
		return;
	}
	/* A lone side is compared with itself. */
	for (size_t variant = nr_sides > 1; variant < nr_sides; variant++)
		array_push(&tree->pairs, (struct side_pair){ .variant = variant });
}

struct comparator *comparator_build(struct comparison *comparison,
				    const struct comparison *detailed,
				    const struct comparator_plan *plan, struct pair_choice pair,
				    struct error *err)
{
	const struct table *durations = comparison_find_table(detailed, METRIC_DURATION);

	if (!durations) {
		error_format(err, "a comparison tree needs traces");
		return NULL;
	}
	struct comparator *tree = must_calloc(1, sizeof(*tree));
	struct builder builder = { .source = { tree, detailed, plan } };

	key_layout_add_id(&tree->keys.layout, FIELD_NAME);
	tree->table = new_table(tree, comparison_find_table(comparison, METRIC_DURATION));
	choose_pairs(tree, pair);
	add_run_figures(&builder.source, &durations->entries);
	add_nodes(&builder, &durations->entries);

	add_figure_rows(add_heading(tree, NULL, "RUN"), &tree->run_figures);
	array_for_each(node, &tree->nodes)
		add_rows(tree, NULL, *node, plan->compact);
	if (comparison->sides.nr > 1)
		add_findings(tree, plan->nr_top_regressions);

	array_push(&comparison->tables, tree->table);
	memmove(comparison->tables.at + 1, comparison->tables.at,
		(comparison->tables.nr - 1) * sizeof(struct table *));
	comparison->tables.at[0] = tree->table;
	return tree;
}

void comparator_free(struct comparator *tree)
{
	if (!tree)
		return;
	array_for_each(group, &tree->all_groups) {
		array_release(&(*group)->figures);
		array_release(&(*group)->judged);
		array_release(&(*group)->children);
		free(*group);
	}
	array_release(&tree->all_groups);
	array_release(&tree->nodes);
	array_release(&tree->pairs);
	array_release(&tree->run_figures);
	key_set_release(&tree->keys);
	free(tree);
}
