#include "tools/dft-diff/view-flags.h"

#include "tools/dft-diff/comparator-flags.h"
#include "ui/column/builtin.h"
#include "ui/column/perf-preset.h"
#include "ui/report/stragglers.h"

int view_flags_define(const struct arguments *args, struct registry *registry, struct error *err)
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

/* A program may read the rows of -q, -t and -c, and a tree has other rows below them. */
static enum netting netting_for(const struct arguments *args)
{
	if (args->quiet || args->separator || args->compute || args->tree != TREE_NONE)
		return PARTS_APART;
	return args->verbose ? PARTS_UNFOLDED : PARTS_FOLDED;
}

int view_flags_parse(struct view_options *options, const struct arguments *args,
		     struct registry *registry, struct error *err)
{
	*options = (struct view_options){
		.registry = registry,
		.style.preset = args->compute || args->separator ? &perf_preset : NULL,
		.style.separated = args->separator,
		.style.released_words = args->separator || args->quiet,
		.style.ascii = args->ascii,
		.formula = args->formula,
		.periods = args->period,
		.names = args->names + 1,
		.verbose = args->verbose,
		.scope =
			args->children || args->tree == TREE_CALLEES ? SCOPE_INCLUSIVE : SCOPE_SELF,
		.only = args->only + 1,
		.paired_only = args->baseline_only,
		.top = args->top,
		.netting = netting_for(args),
	};
	if (args->grep && !(options->pattern = regex_compile(span_of(args->grep), err)))
		return error_prefix(err, "--grep");
	array_for_each(zoom, &args->zooms)
		if (!strchr(*zoom, '='))
			return error_set(err, "--zoom: '%s' is not of the form KEY=VALUE", *zoom);
	if (parse_tree(options, args, err) < 0 || parse_columns(options, args, registry, err) < 0)
		return -1;
	return parse_order(options, args, registry, err);
}

/* With one side these would be silently ignored. */
static int refuse_comparing(const struct view_options *options, struct error *err)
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
	if (options->computed.nr || options->formula || options->only != ONLY_ALL ||
	    options->paired_only)
		return error_set(err,
				 "-c, -F, -b and --only compare two sides, and --report has one");
	return 0;
}

int view_flags_check(const struct view_options *options, size_t nr_sides, struct error *err)
{
	if (nr_sides == 1 && refuse_comparing(options, err) < 0)
		return -1;
	if (options->order_variant >= nr_sides)
		return error_set(err, "--order: there is no variant %zu; choose from 0 to %zu",
				 options->order_variant, nr_sides - 1);
	return 0;
}

/* The id of the field with this name in the key of any table, or -1 with err set. */
static int find_field(const table_list *tables, struct span name, struct error *err)
{
	array_for_each(table, tables) {
		const struct key_layout *layout = &(*table)->keys->layout;
		int place = key_layout_find_name(layout, name);

		if (place >= 0)
			return layout->fields[place].id;
	}
	return error_set(err, "'%.*s' is not part of the key; add it with -s +%.*s",
			 SPAN_ARGS(name), SPAN_ARGS(name));
}

static int resolve_fields(struct view_options *options, const struct arguments *args,
			  const table_list *tables, struct error *err)
{
	if (options->order.type == &column_key &&
	    (options->order_field = find_field(tables, span_of(args->order_by), err)) < 0)
		return error_prefix(err, "--order-by");
	array_for_each(zoom, &args->zooms) {
		const char *equals = strchr(*zoom, '=');
		int field = find_field(tables, span_between(*zoom, equals), err);

		if (field < 0)
			return error_prefix(err, "--zoom");
		options->zoom[field] = equals + 1;
	}
	return 0;
}

int view_flags_resolve(struct view_options *options, const struct arguments *args,
		       const struct answer *answer, const table_list *tables, struct error *err)
{
	options->pair = answer->pair;
	options->hidden_fields = answer->constant_fields;
	if (resolve_fields(options, args, tables, err) < 0)
		return -1;
	if (args->split)
		lead_with_stragglers(tables->at[0], args->split, options);
	if (args->tree != TREE_NONE && !comparison_table_with_stacks(&answer->comparison))
		return error_set(err, "--tree: the inputs have no call stacks");
	if (args->unit && tables->at[0]->metric.records != RECORD_STACK)
		return error_set(err, "--unit: these inputs name their own units");
	return 0;
}
