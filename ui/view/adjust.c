#include "ui/view/adjust.h"

#include "ui/column/builtin.h"
#include "ui/column/perf-preset.h"

void adjust_order(struct view_options *options, const struct view *view,
		  const struct column *column)
{
	options->order.type = NULL;
	options->order_by_baseline = options->reverse = false;
	if (!column)
		return;
	options->order = column_choice_of(column);
	options->order_field = view_key(view)->fields[column->field].id;
	options->order_by_baseline = column->is_baseline && column->type->arity == FOR_EACH_SIDE;
	options->order_variant = options->pair.chosen ? 0 : column->side;
}

static const struct column_type *computation(const struct view_options *options)
{
	return options->computed.nr ? options->computed.at[0].type : NULL;
}

/* As -c does, or with no type, as leaving it out does. */
static void set_computation(struct view_options *options, struct column_choice choice)
{
	options->computed.nr = 0;
	if (choice.type)
		array_push(&options->computed, choice);
	options->style.preset = choice.type ? &perf_preset : NULL;
}

void adjust_toggle_column(struct view_options *options, const struct view *view,
			  const struct column_type *type)
{
	bool adds = !view_shows(view, type);
	choice_list chosen = { 0 };

	options->formula =
		view_shows(view, registry_find(options->registry, span_of(FORMULA_COLUMN))) !=
		column_type_is_formula(type);
	array_for_each(column, &view->columns) {
		bool is_first = column->is_baseline || (column->type->arity == FOR_EACH_VARIANT &&
							column->side == view->sides.at[1]);

		if (is_first && !column->formula && column->type != &column_key &&
		    column->type != type)
			array_push(&chosen, column_choice_of(column));
	}
	if (adds && !column_type_is_formula(type))
		array_push(&chosen, options_choice(options, type));
	array_release(&options->columns);
	options->columns = chosen;
	options->replace_default = chosen.nr;
	options->periods = false;
	if (computation(options) == type)
		set_computation(options, (struct column_choice){ 0 });
}

void adjust_next_computation(struct view_options *options)
{
	const struct column_type *next =
		registry_next_computation(options->registry, computation(options));

	set_computation(options,
			next ? options_choice(options, next) : (struct column_choice){ 0 });
	options->order.type = NULL;
}

/* The first column that takes arguments: among those shown, or else among all. */
static const struct column_type *weighted_type(const struct view *view)
{
	array_for_each(column, &view->columns)
		if (column->type->parameters[0])
			return column->type;
	array_for_each(type, &view->options->registry->types)
		if ((*type)->parameters[0])
			return *type;
	return NULL;
}

static bool replace_choice(choice_list *choices, struct column_choice choice)
{
	array_for_each(old, choices) {
		if (old->type == choice.type) {
			*old = choice;
			return true;
		}
	}
	return false;
}

int adjust_weights(struct view_options *options, const struct view *view, struct span text,
		   struct error *err)
{
	struct column_choice choice = choice_of(weighted_type(view));

	if (choice_parse_arguments(&choice, text, err) < 0)
		return -1;
	if (options->order.type == choice.type)
		options->order = choice;
	if (replace_choice(&options->computed, choice) || replace_choice(&options->columns, choice))
		return 0;
	set_computation(options, choice);
	options->order.type = NULL;
	return 0;
}

void adjust_pair(struct view_options *options, const struct view *view, size_t base, size_t variant)
{
	options->pair.chosen = base != variant && (base || view->table->nr_sides > 2);
	options->pair.base = base;
	options->pair.variant = variant;
	options->order_variant = 0;
}

void adjust_toggle_scope(struct view_options *options, fold_list *folds)
{
	options->scope = options->scope == SCOPE_SELF ? SCOPE_INCLUSIVE : SCOPE_SELF;
	if (options->relation == RELATION_CALLEES) {
		options->relation = RELATION_MEMBERS;
		array_release(folds);
	}
}

void adjust_toggle_relation(struct view_options *options, const struct view *view, fold_list *folds)
{
	bool to_callees = view_relation(view) == RELATION_CALLERS;

	adjust_fold_all(options, folds);
	options->relation = to_callees ? RELATION_CALLEES : RELATION_CALLERS;
	/* The self cost of a function is in none of its callees. */
	if (to_callees)
		options->scope = SCOPE_INCLUSIVE;
}

void adjust_fold_all(struct view_options *options, fold_list *folds)
{
	array_release(folds);
	options->depth = 0;
	if (options->relation == RELATION_CALLERS)
		options->relation = RELATION_MEMBERS;
}

void adjust_to_table(struct view_options *options, const struct view *view,
		     const struct table *table)
{
	/* Tables that share their keys also share what lies below them. */
	if (table->keys == view->table->keys)
		return;
	options->order.type = NULL;
	options->relation = RELATION_MEMBERS;
	options->depth = table->nested ? SIZE_MAX : 0;
}

void adjust_to_other_rows(struct view_options *options)
{
	regex_free(options->pattern);
	options->pattern = NULL;
	options->relation = RELATION_MEMBERS;
	options->depth = 0;
	if (options->order.type == &column_key)
		options->order.type = NULL;
}

void adjust_zoom(struct view_options *options, const struct row *row, field_set fields)
{
	const struct key_layout *key = &row->table->keys->layout;

	for (size_t i = 0; i < key->nr; i++)
		if (fields & FIELD_BIT(key->fields[i].id))
			options->zoom[key->fields[i].id] = row_key(row)[i];
}

void adjust_to_lines(struct view_options *options, struct pair_choice pair)
{
	adjust_to_other_rows(options);
	memset(options->zoom, 0, sizeof(options->zoom));
	options->order = (struct column_choice){ 0 };
	options->pair = pair;
	options->scope = SCOPE_SELF;
	options->only = ONLY_ALL;
	options->top = 0;
	options->reverse = options->paired_only = false;
}
