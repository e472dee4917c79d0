#include "util/comparator/findings.h"

#include "util/base/alloc.h"
#include "util/comparator/effect.h"

#include <math.h>

/* A smaller operation cannot matter, however much it changed. */
#define LEAST_SHARE 0.01

enum {
	REGRESSED = 1,
	IMPROVED = 2,
};

struct regression {
	const struct group *operation;
	const struct row *figure;
	struct side_pair pair;
	char *path;
	size_t position;
};

struct findings {
	const struct comparator *tree;
	size_t nr_nodes, nr_regressed, nr_improved, nr_empty;
	ARRAY(struct regression) regressions;
	struct strbuf path;
};

static bool is_notable(const struct row *figure, struct side_pair pair)
{
	return row_metric(figure)->direction != NO_DIRECTION &&
	       figure_effect(figure, pair) >= EFFECT_MEDIUM && !isnan(figure_growth(figure, pair));
}

static double size_of(const struct row *figure, struct side_pair pair)
{
	double change = figure_change(figure, pair);

	return isnan(change) ? INFINITY : fabs(change);
}

static bool is_large(const struct row *row, size_t side)
{
	return row_stated(row)[side] >=
	       LEAST_SHARE * row_value(row->table->total, side, SCOPE_SELF);
}

static number added_time(const struct regression *regression)
{
	return figure_growth(regression->operation->row, regression->pair);
}

/* NULL unless the operation regressed, and at a cost in time. */
static const struct row *worst_figure(const struct group *operation, struct side_pair pair)
{
	const struct row *row = operation->row, *worst = NULL;

	if (!(figure_growth(row, pair) > 0) ||
	    !(is_large(row, pair.base) || is_large(row, pair.variant)))
		return NULL;
	array_for_each(figure, &operation->judged)
		if (is_notable(*figure, pair) && figure_regresses(*figure, pair) &&
		    (!worst || size_of(*figure, pair) > size_of(worst, pair)))
			worst = *figure;
	return worst;
}

/* An operation is listed once, for the variant to which it added most. */
static void note_operation(struct findings *findings, const struct group *operation)
{
	struct regression worst = { 0 };

	array_for_each(pair, &findings->tree->pairs) {
		struct regression own = { operation, worst_figure(operation, *pair), *pair };

		if (own.figure && (!worst.figure || added_time(&own) > added_time(&worst)))
			worst = own;
	}
	if (!worst.figure)
		return;
	worst.path = must_asprintf("%s [%s]", findings->path.at, operation->label);
	worst.position = findings->regressions.nr;
	array_push(&findings->regressions, worst);
}

/* Returns whether anything within the group regressed or improved. */
static int visit(struct findings *findings, const struct group *group)
{
	size_t path_len = findings->path.len;
	int changes = 0;

	array_for_each(pair, &findings->tree->pairs)
		array_for_each(figure, &group->judged)
			if (is_notable(*figure, *pair))
				changes |= figure_regresses(*figure, *pair) ? REGRESSED : IMPROVED;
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
	       row_stated(a->operation->row)[a->pair.base] ==
		       row_stated(b->operation->row)[b->pair.base];
}

static void add_regression(finding_list *footer, const struct regression *item)
{
	const struct row *figure = item->figure;
	const side_list *sides = &figure->table->comparison->sides;
	double change = figure_change(figure, item->pair);
	struct strbuf line = { 0 };

	strbuf_addf(&line, "%s  %s  ", item->path,
		    figure == item->operation->row ? "dur_total" : figure->key[0]);
	if (isnan(change))
		strbuf_addstr(&line, "new");
	else
		strbuf_addf(&line, "%+.1f%%", change);
	if (sides->nr > 2)
		strbuf_addf(&line, "  in %s", sides->at[item->pair.variant].label);
	array_push(footer, (struct finding){ added_time(item), strbuf_detach(&line) });
}

static void list_regressions(struct findings *findings, size_t most, finding_list *footer)
{
	array_sort(&findings->regressions, by_added_time, NULL);
	array_for_each(item, &findings->regressions) {
		if (MAX(footer->nr, 1) > most ||
		    (item > findings->regressions.at && is_repeat(item, item - 1)))
			continue;
		if (!footer->nr)
			findings_add(footer, NAN,
				     "Top regressions, by the time that the operation added:");
		add_regression(footer, item);
	}
}

void add_findings(struct comparator *tree, size_t most_listed)
{
	struct findings findings = { .tree = tree };

	array_for_each(node, &tree->nodes)
		visit(&findings, *node);
	findings_add(&tree->table->remarks, NAN,
		     "%zu node%s: %zu with regressions, %zu with improvements, %zu with no data",
		     findings.nr_nodes, findings.nr_nodes == 1 ? "" : "s", findings.nr_regressed,
		     findings.nr_improved, findings.nr_empty);
	list_regressions(&findings, most_listed, &tree->table->footer);
	array_for_each(item, &findings.regressions)
		free(item->path);
	array_release(&findings.regressions);
	strbuf_release(&findings.path);
}
