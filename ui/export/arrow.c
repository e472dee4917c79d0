#include "ui/export/export.h"

#include "ui/export/arrow-file.h"
#include "ui/export/comparator-fields.h"
#include "util/base/text.h"

/* "dur_mean" is the metric "mean" of the group "dur". Returns the length of the group. */
static size_t group_length(const char *name)
{
	static const char *const whole[] = { "transfer_size", "total_bytes", "unique_files",
					     "proc_files" };

	for (size_t i = 0; i < ARRAY_SIZE(whole); i++)
		if (!strcmp(name, whole[i]))
			return 0;
	return strchr(name, '_') ? strcspn(name, "_") : 0;
}

static void add_figures(struct arrow_column *columns, const struct comparator *tree,
			const struct strbuf *path, const row_list *figures)
{
	array_for_each(figure, figures) {
		struct comparator_metric metric = comparator_metric(tree, *figure);
		const double numbers[] = { metric.baseline,	  metric.variant,
					   metric.baseline_stdev, metric.variant_stdev,
					   metric.delta,	  metric.pct_change,
					   metric.cohens_d };
		size_t group = group_length(metric.name);
		struct arrow_column *column = columns;

		if (metric.baseline == 0 && metric.variant == 0)
			continue;
		arrow_add_string(column++, strbuf_span(path));
		arrow_add_string(column++, (struct span){ metric.name, group });
		arrow_add_string(column++, span_of(metric.name + group + (group > 0)));
		for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
			arrow_add_double(column++, numbers[i]);
		arrow_add_string(column++, span_of(metric.significance));
		arrow_add_boolean(column, metric.is_regression);
	}
}

static void add_group(struct arrow_column *columns, const struct comparator *tree,
		      struct strbuf *path, const struct group *group, const row_list *leading)
{
	size_t outer_len = path->len;

	strbuf_addstr(path, outer_len ? "/" : "");
	text_escape(path, span_of(group->label));
	size_t own_len = path->len;

	strbuf_addstr(path, group->is_operation ? "" : "/SUMMARY");
	if (leading)
		add_figures(columns, tree, path, leading);
	add_figures(columns, tree, path, &group->figures);
	strbuf_truncate(path, own_len);
	array_for_each(child, &group->children)
		add_group(columns, tree, path, *child, NULL);
	strbuf_truncate(path, outer_len);
}

void export_arrow(FILE *out, const struct report *report)
{
	const struct comparator *tree = report->answer->comparator;
	struct arrow_column columns[] = {
		{ "node_path", ARROW_STRING },	   { "metric_group", ARROW_STRING },
		{ "metric_name", ARROW_STRING },   { "baseline", ARROW_DOUBLE },
		{ "variant", ARROW_DOUBLE },	   { "baseline_stdev", ARROW_DOUBLE },
		{ "variant_stdev", ARROW_DOUBLE }, { "delta", ARROW_DOUBLE },
		{ "pct_change", ARROW_DOUBLE },	   { "cohens_d", ARROW_DOUBLE },
		{ "significance", ARROW_STRING },  { "is_regression", ARROW_BOOLEAN },
	};
	struct strbuf path = { 0 };

	array_for_each(node, &tree->nodes)
		add_group(columns, tree, &path, *node, &tree->run_figures);
	arrow_write(out, columns, ARRAY_SIZE(columns));
	strbuf_release(&path);
}
