#include "ui/view/view.h"

#include "ui/column/builtin.h"
#include "ui/view/shorten.h"

static void build(struct view *view, struct table *table, const struct view_options *options,
		  const fold_list *folds, bool is_compact)
{
	*view = (struct view){ .table = table, .options = options };
	for (size_t side = 0; side < table->nr_sides && !options->pair.chosen; side++)
		array_push(&view->sides, side);
	if (options->pair.chosen) {
		array_push(&view->sides, options->pair.base);
		array_push(&view->sides, options->pair.variant);
	}
	view->selection = (struct selection){ options, table, &view->sides, is_compact };
	outline_init(&view->outline, &view->selection, folds);
	select_shown(&view->selection, &view->columns);
	view->tree_column = &array_last(&view->columns);
	array_for_each(column, &view->columns) {
		column_prepare(column, table);
		if (column->type == &column_key &&
		    table->keys->layout.fields[column->field].id == FIELD_SYMBOL)
			view->tree_column = column;
	}
}

void view_init(struct view *view, struct table *table, const struct view_options *options,
	       const fold_list *folds)
{
	build(view, table, options, folds, false);
}

void view_set_compact(struct view *view, bool is_compact)
{
	struct table *table = view->table;
	const struct view_options *options = view->options;
	const fold_list *folds = view->outline.folds;
	size_t first_measured = view->first_measured;

	view_release(view);
	build(view, table, options, folds, is_compact);
	view->first_measured = first_measured;
}

void view_refold(struct view *view)
{
	outline_refold(&view->outline);
	view->slots.nr = 0;
}

void view_release(struct view *view)
{
	array_for_each(shortener, &view->shorteners)
		shortener_release(shortener);
	array_release(&view->shorteners);
	dict_release(&view->namesakes);
	array_release(&view->slots);
	array_release(&view->entry_extents);
	column_list_release(&view->columns);
	outline_release(&view->outline);
	array_release(&view->sides);
	strbuf_release(&view->scratch);
	strbuf_release(&view->whole_text);
}

struct row *view_total(const struct view *view)
{
	return view->table->total;
}

const struct key_layout *view_key(const struct view *view)
{
	return &view->table->keys->layout;
}

const char *view_name(const struct row *row, const struct slot *slot)
{
	return row->key[slot->column->field];
}

bool view_matches(const struct view *view, const struct row *row, struct regex *pattern)
{
	return outline_key_matches(view->options, row, pattern);
}

bool view_can_break_down(const struct view *view)
{
	return table_is_by_key(view->table);
}

bool view_has_stacks(const struct view *view)
{
	return view->table->calls;
}

static bool has_nets(const struct view *view)
{
	return view->options->netting != PARTS_APART && view->table->nets.nr;
}

bool view_has_branches(const struct view *view)
{
	return view_has_stacks(view) || view->table->nested || has_nets(view);
}

enum relation view_relation(const struct view *view)
{
	enum relation chosen = view->options->relation;
	bool has_only_members = view->table->nested || (has_nets(view) && !view_has_stacks(view));

	return chosen != RELATION_MEMBERS || has_only_members ? chosen : RELATION_CALLERS;
}

bool view_can_unfold(const struct view *view, struct row *row)
{
	return outline_can_unfold(&view->outline, row, view_relation(view));
}

const struct column_type *view_column_type(const struct view *view, size_t index)
{
	const struct registry *registry = view->options->registry;

	return index < registry->types.nr ? registry->types.at[index] : NULL;
}

bool view_can_show(const struct view *view, const struct column_type *type)
{
	if (type->of_all_variants)
		return view->sides.nr > 2;
	return view->sides.nr > 1 || type->arity != FOR_EACH_VARIANT;
}

bool view_shows(const struct view *view, const struct column_type *type)
{
	array_for_each(column, &view->columns)
		if (column->formula ? column_type_is_formula(type) : column->type == type)
			return true;
	return false;
}

bool view_is_ordered_by(const struct view *view, const struct column *column)
{
	const struct column *order = view->outline.order.at;

	if (!order || column->formula || column->side != order->side ||
	    column->field != order->field)
		return false;
	/* Diff stands for the order by its size too. */
	return column->type == order->type ||
	       (order->type->by_magnitude && order->type->expr && column->type->expr &&
		!column->type->no_formula && !view_shows(view, order->type) &&
		span_is(span_of(column->type->expr), order->type->expr));
}

void view_title(const struct view *view, const struct column *column, struct strbuf *out)
{
	column_header(column, view->table, view->sides.nr, false, out);
}

const side_list *view_all_sides(const struct view *view)
{
	return &view->table->comparison->sides;
}

struct table *view_table_with_stacks(const struct view *view)
{
	return view_has_stacks(view) ? view->table
				     : comparison_table_with_stacks(view->table->comparison);
}

struct table *view_next_table(const struct view *view, bool backward)
{
	struct table *const *tables = view->table->comparison->tables.at;
	size_t count = view->table->comparison->tables.nr, at = 0;

	while (tables[at] != view->table)
		at++;
	do
		at = (at + (backward ? count - 1 : 1)) % count;
	while (tables[at]->metric.prominence == METRIC_AUXILIARY && tables[at] != view->table);
	return tables[at] == view->table ? NULL : tables[at];
}
