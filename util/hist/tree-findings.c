#include "util/hist/tree-findings.h"

#include "util/base/alloc.h"

#include <math.h>

#define MOST_LISTED 5

/* A smaller operation cannot matter, however much it changed. */
#define LEAST_SHARE 0.01

enum {
	REGRESSED = 1,
	IMPROVED = 2,
};

struct regression {
	const struct group *operation;
	const struct row *figure;
	char *path;
	size_t position;
};

struct findings {
	size_t nr_nodes, nr_regressed, nr_improved, nr_empty;
	ARRAY(struct regression) regressions;
	struct strbuf path;
};

static bool is_notable(const struct row *figure)
{
	return figure->metric->direction != NO_DIRECTION &&
	       figure_effect(figure) >= EFFECT_MEDIUM &&
	       !isnan(figure->values[0] + figure->values[tree_variant(figure)]);
}

static double size_of(const struct row *figure)
{
	return isnan(figure_change(figure)) ? INFINITY : fabs(figure_change(figure));
}

static bool is_large(const struct group *operation)
{
	const struct row *row = operation->row;

	for (size_t side = 0; side <= tree_variant(row); side++)
		if (row->values[side] >=
		    LEAST_SHARE * row_value(row->table->total, side, SCOPE_SELF))
			return true;
	return false;
}

static void note_operation(struct findings *findings, const struct group *operation)
{
	const struct row *worst = NULL;

	array_for_each(figure, &operation->figures)
		if (is_notable(*figure) && figure_regresses(*figure) &&
		    (!worst || size_of(*figure) > size_of(worst)))
			worst = *figure;
	if (worst && is_large(operation))
		array_push(&findings->regressions,
			   (struct regression){
				   operation, worst,
				   must_asprintf("%s [%s]", findings->path.at, operation->label),
				   findings->regressions.nr });
}

/* Returns whether anything within the group regressed or improved. */
static int visit(struct findings *findings, const struct group *group)
{
	size_t path_len = findings->path.len;
	int changes = 0;

	array_for_each(figure, &group->figures)
		if (is_notable(*figure))
			changes |= figure_regresses(*figure) ? REGRESSED : IMPROVED;
	if (group->is_operation)
		note_operation(findings, group);
	strbuf_addf(&findings->path, "%s%s", path_len ? " > " : "", group->label);
	array_for_each(child, &group->children)
		changes |= visit(findings, *child);
	strbuf_truncate(&findings->path, path_len);

	if (group->is_node) {
		findings->nr_nodes++;
		findings->nr_regressed += (changes & REGRESSED) != 0;
		findings->nr_improved += (changes & IMPROVED) != 0;
		findings->nr_empty += !group->has_data;
	}
	return changes;
}

static number added_time(const struct regression *regression)
{
	const struct row *row = regression->operation->row;

	return row->values[tree_variant(row)] - row->values[0];
}

/* Of the same calls under a node and under its child, the more exact place comes first. */
static int by_added_time(const void *left, const void *right, void *context)
{
	const struct regression *a = left, *b = right;
	int order = COMPARE(added_time(b), added_time(a));

	(void)context;
	if (!order)
		order = strcmp(a->operation->label, b->operation->label);
	return order ? order : COMPARE(b->position, a->position);
}

static bool is_repeat(const struct regression *a, const struct regression *b)
{
	return added_time(a) == added_time(b) && a->operation->label == b->operation->label &&
	       a->operation->row->values[0] == b->operation->row->values[0];
}

static void list_regressions(struct findings *findings, strlist *footer)
{
	array_sort(&findings->regressions, by_added_time, NULL);
	array_for_each(item, &findings->regressions) {
		double change = figure_change(item->figure);

		if (footer->nr > MOST_LISTED ||
		    (item > findings->regressions.at && is_repeat(item, item - 1)))
			continue;
		if (!footer->nr)
			strlist_addf(footer,
				     "Top regressions, by the time that the operation added:");
		if (isnan(change))
			strlist_addf(footer, "%s  %s  new", item->path, item->figure->key[0]);
		else
			strlist_addf(footer, "%s  %s  %+.1f%%", item->path, item->figure->key[0],
				     change);
	}
}

void add_findings(struct tree *tree)
{
	struct findings findings = { 0 };

	array_for_each(node, &tree->nodes)
		visit(&findings, *node);
	strlist_addf(&tree->table->remarks,
		     "%zu node%s: %zu with regressions, %zu with improvements, %zu with no data",
		     findings.nr_nodes, findings.nr_nodes == 1 ? "" : "s", findings.nr_regressed,
		     findings.nr_improved, findings.nr_empty);
	list_regressions(&findings, &tree->table->footer);
	array_for_each(item, &findings.regressions)
		free(item->path);
	array_release(&findings.regressions);
	strbuf_release(&findings.path);
}
