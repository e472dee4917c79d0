#include "ui/export/comparator-fields.h"

#include "util/comparator/effect.h"

#include <math.h>

static double or_zero(number value)
{
	return isfinite(value) ? (double)value : 0;
}

/* The comparator's fields have room for one. */
static struct side_pair exported_pair(const struct comparator *tree)
{
	return tree->pairs.at[0];
}

struct comparator_metric comparator_metric(const struct comparator *tree, const struct row *figure)
{
	static const char *const classes[] = { "NEGLIGIBLE", "SMALL", "MEDIUM", "LARGE" };
	number unit = strcmp(row_metric(figure)->unit, "ns") ? 1 : 1000;
	struct side_pair pair = exported_pair(tree);
	struct comparator_metric metric = {
		.name = figure->key[0],
		.baseline = or_zero(row_stated(figure)[pair.base] / unit),
		.variant = or_zero(row_stated(figure)[pair.variant] / unit),
		.baseline_stdev =
			or_zero(accum_stdev(row_pooled(figure, pair.base, SCOPE_SELF)) / unit),
		.variant_stdev =
			or_zero(accum_stdev(row_pooled(figure, pair.variant, SCOPE_SELF)) / unit),
		.has_baseline = !isnan(row_stated(figure)[pair.base]),
		.has_variant = !isnan(row_stated(figure)[pair.variant]),
		.cohens_d = or_zero(figure_cohens_d(figure, pair)),
		.significance = classes[figure_effect(figure, pair)],
		.is_regression = figure_regresses(figure, pair),
	};

	metric.delta = metric.variant - metric.baseline;
	if (metric.delta != 0)
		metric.pct_change =
			metric.baseline != 0 ? 100 * metric.delta / metric.baseline : NAN;
	return metric;
}

static void write_metrics(struct json_writer *writer, const struct comparator *tree,
			  const row_list *figures)
{
	array_for_each(figure, figures) {
		struct comparator_metric metric = comparator_metric(tree, *figure);

		/* The comparator has these two only where bytes were moved. */
		if (!metric.has_baseline && !metric.has_variant &&
		    (!strcmp(metric.name, "transfer_size") || !strcmp(metric.name, "bandwidth")))
			continue;
		json_break_line(writer);
		json_begin(writer, NULL, '{');
		json_write_string(writer, "name", metric.name);
		json_write_number(writer, "baseline", metric.baseline);
		json_write_number(writer, "variant", metric.variant);
		json_write_number(writer, "delta", metric.delta);
		json_write_number(writer, "pct_change", metric.pct_change);
		json_write_number(writer, "cohens_d", metric.cohens_d);
		json_write_string(writer, "significance", metric.significance);
		json_write_boolean(writer, "is_regression", metric.is_regression);
		json_write_number(writer, "baseline_stdev", metric.baseline_stdev);
		json_write_number(writer, "variant_stdev", metric.variant_stdev);
		json_write_boolean(writer, "baseline_present", metric.has_baseline);
		json_write_boolean(writer, "variant_present", metric.has_variant);
		json_end(writer, '}');
	}
}

/* `leading` are figures that come before the node's own. */
static void write_node(struct json_writer *writer, const struct comparator *tree,
		       const struct group *node, const row_list *leading)
{
	static const row_list none;

	json_break_line(writer);
	json_begin(writer, NULL, '{');
	json_write_string(writer, "name", node->label);
	json_write_string(writer, "query", node->query);
	json_begin(writer, "summary", '{');
	json_begin(writer, "metrics", '[');
	write_metrics(writer, tree, leading);
	write_metrics(writer, tree, &node->figures);
	json_end(writer, ']');
	json_end(writer, '}');

	json_begin(writer, "groups", '[');
	array_for_each(child, &node->children) {
		if (!(*child)->is_operation)
			continue;
		json_begin(writer, NULL, '{');
		json_write_string(writer, "label", (*child)->label);
		json_begin(writer, "metrics", '[');
		write_metrics(writer, tree, &(*child)->figures);
		json_end(writer, ']');
		json_end(writer, '}');
	}
	json_end(writer, ']');

	json_begin(writer, "children", '[');
	array_for_each(child, &node->children)
		if (!(*child)->is_operation)
			write_node(writer, tree, *child, &none);
	json_end(writer, ']');
	json_end(writer, '}');
}

static void write_meta(struct json_writer *writer, const struct comparator *tree, bool of_variant)
{
	static const char *const names[][2] = {
		{ "unique_files", "files" },	   { "processes", "processes" },
		{ "threads", "threads" },	   { "total_bytes", "total_bytes" },
		{ "time_io", "total_io_time_us" }, { "time_pipeline", "makespan_us" },
	};

	json_begin(writer, of_variant ? "variant_meta" : "baseline_meta", '{');
	array_for_each(figure, &tree->run_figures) {
		struct comparator_metric metric = comparator_metric(tree, *figure);
		bool known = of_variant ? metric.has_variant : metric.has_baseline;
		double value = of_variant ? metric.variant : metric.baseline;

		for (size_t i = 0; i < ARRAY_SIZE(names); i++)
			if (!strcmp(names[i][0], metric.name))
				json_write_number(writer, names[i][1], known ? value : NAN);
	}
	json_end(writer, '}');
}

static const char *name_of(const struct side *side)
{
	return side->paths.nr == 1 && !side->named ? side->paths.at[0] : side->label;
}

void comparator_write_json(struct json_writer *writer, const struct comparator *tree,
			   double seconds)
{
	const struct comparison *comparison = tree->table->comparison;

	json_break_line(writer);
	json_write_string(writer, "baseline",
			  name_of(&comparison->sides.at[exported_pair(tree).base]));
	json_write_string(writer, "variant",
			  name_of(&comparison->sides.at[exported_pair(tree).variant]));
	write_meta(writer, tree, false);
	write_meta(writer, tree, true);
	json_write_number(writer, "execution_time_ms", 1000 * seconds);
	json_begin(writer, "nodes", '[');
	array_for_each(node, &tree->nodes)
		write_node(writer, tree, *node, &tree->run_figures);
	json_end(writer, ']');
}
