#include "tools/dft-diff/question.h"

#include "tools/dft-diff/comparator.h"
#include "tools/dft-diff/split.h"
#include "ui/column/builtin.h"

int question_define(const struct arguments *args, struct registry *registry, struct error *err)
{
	array_for_each(definition, &args->definitions)
		if (registry_define(registry, *definition, err) < 0)
			return error_prefix(err, "--define %s", *definition);
	return 0;
}

static int parse_columns(struct view_options *options, const struct arguments *args,
			 struct registry *registry, struct error *err)
{
	array_for_each(list, &args->columns) {
		bool adds = **list == '+';

		options->replace_default |= !adds;
		if (registry_choose(registry, *list + adds, &options->columns, err) < 0)
			return error_prefix(err, "--columns");
	}
	array_for_each(type, &registry->types)
		if ((*type)->defined && !options->replace_default)
			array_push(&options->columns, choice_of(*type));

	if (args->compute && !strcmp(args->compute, "cycles"))
		return error_set(err, "-c cycles compares basic blocks, which only perf diff does");
	if (args->compute && registry_choose(registry, args->compute, &options->computed, err) < 0)
		return error_prefix(err, "--compute");
	return 0;
}

static int parse_order(struct view_options *options, const struct arguments *args,
		       struct registry *registry, struct error *err)
{
	choice_list choices = { 0 };
	int ret = 0;

	options->order_by_baseline = args->order == 0;
	options->order_variant = args->order == NOT_GIVEN ? 0 : args->order;
	options->reverse = args->reverse;
	if (!args->order_by)
		return 0;

	if (field_named(span_of(args->order_by)) >= 0 &&
	    !registry_find(registry, span_of(args->order_by)))
		options->order = choice_of(&column_key);
	else if (registry_choose(registry, args->order_by, &choices, err) < 0)
		ret = -1;
	else if (choices.nr != 1 || column_type_is_formula(choices.at[0].type))
		ret = error_set(err, "name one column that has a value, or one key");
	else
		options->order = choices.at[0];
	array_release(&choices);
	return ret < 0 ? error_prefix(err, "--order-by") : 0;
}

static bool parse_index(struct span text, size_t *out)
{
	return number_parse_size(span_trim(text), out);
}

static int parse_tree(struct view_options *options, const struct arguments *args, struct error *err)
{
	struct span rest = span_of(args->unfold), item, start;
	size_t first, last;
	bool is_tree = args->tree != TREE_NONE || comparator_wants_tree(args);

	if (!is_tree && (args->depth != NOT_GIVEN || args->unfold))
		return error_set(err, "--depth and --unfold need --tree callees or --tree callers");
	if (!is_tree)
		return 0;
	if (args->separator)
		return error_set(err, "--field-separator cannot show a tree; use --format json");
	if (args->tree != TREE_NONE && comparator_wants_tree(args))
		return error_set(err, "--tree cannot go with a comparison tree");
	if (args->tree != TREE_NONE)
		options->relation =
			args->tree == TREE_CALLEES ? RELATION_CALLEES : RELATION_CALLERS;
	options->depth = args->depth != NOT_GIVEN  ? args->depth
			 : args->tree != TREE_NONE ? 1
						   : SIZE_MAX;

	while (span_next(&rest, ',', &item) && span_next(&item, '-', &start)) {
		if (!parse_index(start, &first) || !first ||
		    !parse_index(item.at ? item : start, &last) || last < first)
			return error_set(err,
					 "--unfold: expected lines counted from 1, such as 1,4-6");
		array_push(&options->unfolded_lines, (struct line_range){ first - 1, last - 1 });
	}
	return 0;
}

int question_parse(struct view_options *options, const struct arguments *args,
		   struct registry *registry, struct error *err)
{
	*options = (struct view_options){
		.registry = registry,
		.style.perf = args->compute || args->separator,
		.style.separated = args->separator && !args->tui,
		.style.ascii = args->ascii || args->plain_locale,
		.formula = args->formula,
		.periods = args->period,
		.verbose = args->verbose,
		.scope =
			args->children || args->tree == TREE_CALLEES ? SCOPE_INCLUSIVE : SCOPE_SELF,
		.only = args->only + 1,
		.paired_only = args->baseline_only,
		.top = args->top,
	};
	if (args->grep && !(options->pattern = regex_compile(span_of(args->grep), err)))
		return error_prefix(err, "--grep");
	if (parse_tree(options, args, err) < 0 || parse_columns(options, args, registry, err) < 0)
		return -1;
	return parse_order(options, args, registry, err);
}

static int refuse_metric(const struct comparison *comparison, const char *name, struct error *err)
{
	struct strbuf names = { 0 };

	array_for_each(table, &comparison->tables)
		strbuf_add_item(&names, (*table)->metric.name);
	error_format(err, "--metric: the sides have no '%s' to compare; choose from: %s, all", name,
		     strbuf_str(&names));
	strbuf_release(&names);
	return -1;
}

/* The one table that the flags ask for without naming it, or NULL. */
static struct table *implied_table(const struct arguments *args, bool all,
				   const struct comparison *comparison)
{
	if (!comparison->tables.nr)
		return NULL;
	struct table *first = comparison->tables.at[0];

	/* A trace's stacks are in a metric of their own. */
	if (!first->calls && (args->tree != TREE_NONE || args->children))
		return comparison_table_with_stacks(comparison);
	return first->tree && !all ? first : NULL;
}

int question_tables(table_list *tables, const struct arguments *args, bool all_by_default,
		    const struct comparison *comparison, struct error *err)
{
	bool all = args->metrics.nr ? strlist_has(&args->metrics, span_of("all")) : all_by_default;
	struct table *only = args->metrics.nr ? NULL : implied_table(args, all, comparison);

	if (only) {
		array_push(tables, only);
		return 0;
	}
	if (all || !args->metrics.nr) {
		array_for_each(table, &comparison->tables)
			if ((*table)->metric.prominence <=
				    (all ? METRIC_SECONDARY : METRIC_PRIMARY) ||
			    !tables->nr)
				array_push(tables, *table);
		return 0;
	}
	array_for_each(name, &args->metrics) {
		array_push(tables, comparison_find_table(comparison, *name));
		if (!array_last(tables))
			return refuse_metric(comparison, *name, err);
	}
	return 0;
}

/* The place in the key of the field with this name, or -1 with err set. */
static int find_in_key(const struct key_layout *layout, struct span name, struct error *err)
{
	int place = key_layout_find_name(layout, name);

	if (place < 0)
		error_format(err, "'%.*s' is not part of the key; add it with -s +%.*s",
			     SPAN_ARGS(name), SPAN_ARGS(name));
	return place;
}

static int resolve_fields(struct view_options *options, const struct arguments *args,
			  const struct key_layout *layout, struct error *err)
{
	int place = options->order.type == &column_key
			    ? find_in_key(layout, span_of(args->order_by), err)
			    : 0;

	if (place < 0)
		return error_prefix(err, "--order-by");
	options->order_field = (size_t)place;
	array_for_each(zoom, &args->zooms) {
		const char *equals = strchr(*zoom, '=');

		if (!equals)
			return error_set(err, "--zoom: '%s' is not of the form KEY=VALUE", *zoom);
		place = find_in_key(layout, span_between(*zoom, equals), err);
		if (place < 0)
			return error_prefix(err, "--zoom");
		options->zoom[layout->fields[place].id] = equals + 1;
	}
	return 0;
}

static int parse_pair(const char *list, size_t nr_sides, size_t *base, size_t *variant,
		      struct error *err)
{
	struct span rest = span_of(list), first;

	if (!span_next(&rest, ',', &first) || !parse_index(first, base) ||
	    !parse_index(rest, variant) || *base == *variant || MAX(*base, *variant) >= nr_sides)
		return error_set(err, "--sides: expected two different sides from 0 to %zu",
				 nr_sides - 1);
	return 0;
}

int question_pair(struct side_pair *pair, const struct arguments *args, const struct table *table,
		  struct error *err)
{
	*pair = (struct side_pair){ 0 };
	if (!args->sides)
		return args->split && split_choose_pair(table, pair);
	if (parse_pair(args->sides, table->nr_sides, &pair->base, &pair->variant, err) < 0)
		return -1;
	return 1;
}

/* With one side these would be silently ignored. */
static int refuse_comparing(const struct view_options *options, const struct arguments *args,
			    struct error *err)
{
	const struct column_type *comparing = NULL;

	if (options->order.type && options->order.type->arity == FOR_EACH_VARIANT)
		comparing = options->order.type;
	array_for_each(choice, &options->columns)
		if (choice->type->arity == FOR_EACH_VARIANT)
			comparing = choice->type;
	if (comparing)
		return error_set(err, "column '%s' compares two sides, and --report has one",
				 comparing->name);
	if (args->compute || args->formula || options->only != ONLY_ALL || options->paired_only)
		return error_set(err,
				 "-c, -F, -b and --only compare two sides, and --report has one");
	return 0;
}

int question_resolve(struct view_options *options, table_list *tables, const struct arguments *args,
		     const struct comparison *comparison, struct error *err)
{
	size_t nr_sides = comparison->sides.nr;

	if (nr_sides == 1 && refuse_comparing(options, args, err) < 0)
		return -1;
	if (options->order_variant >= nr_sides)
		return error_set(err, "--order: there is no variant %zu; choose from 0 to %zu",
				 options->order_variant, nr_sides - 1);
	options->pair.chosen = args->sides != NULL;
	if (args->sides &&
	    parse_pair(args->sides, nr_sides, &options->pair.base, &options->pair.variant, err) < 0)
		return -1;
	if (question_tables(tables, args, false, comparison, err) < 0)
		return -1;
	if (!tables->at)
		return error_set(err, "the sides have no metric to compare");
	if (resolve_fields(options, args, &tables->at[0]->keys->layout, err) < 0)
		return -1;
	if (args->split)
		split_lead_with_outliers(tables->at[0], args->split, options);
	if (args->tree != TREE_NONE && !comparison_table_with_stacks(comparison))
		return error_set(err, "--tree: the inputs have no call stacks");
	if (args->unit && tables->at[0]->metric.records != RECORD_STACK)
		return error_set(err, "--unit: these inputs name their own units");
	return 0;
}
