#include "ui/tui/order.h"

#include "ui/tui/actions.h"

/* A new order is a question about what comes first. */
static void rebuild_from_top(struct browser *browser)
{
	browser_rebuild(browser);
	browser_step(browser)->cursor = 0;
}

bool column_orders(const struct view *view, const struct column *column)
{
	const struct column *order = view->outline.order.at;

	if (!order || column->formula || column->side != order->side ||
	    column->field != order->field)
		return false;
	/* Diff stands for the order by its size too. */
	return column->type == order->type ||
	       (order->type->by_magnitude && !column->type->no_formula &&
		!view_shows(view, order->type) &&
		span_is(span_of(column->type->expr), order->type->expr));
}

void order_by_column(struct browser *browser, const struct column *column)
{
	struct view_options *options = &browser_step(browser)->options;

	options->order = column_choice_of(column);
	options->order_field = browser_step(browser)->table->keys->layout.fields[column->field].id;
	options->order_by_baseline = column->is_baseline && column->type->arity == FOR_EACH_SIDE;
	options->order_variant = options->pair.chosen ? 0 : column->side;
	options->reverse = false;
	rebuild_from_top(browser);
}

/* `value` counts the columns from 1; 0 is the order that the report opens in. */
static void choose_order(struct browser *browser, size_t value)
{
	struct view_options *options = &browser_step(browser)->options;

	if (value) {
		order_by_column(browser, &browser_step(browser)->view.columns.at[value - 1]);
		return;
	}
	options->order.type = NULL;
	options->order_by_baseline = options->reverse = false;
	rebuild_from_top(browser);
}

void order_choose(struct browser *browser, struct key_press press)
{
	const struct view *view = &browser_step(browser)->view;
	struct strbuf title = { 0 };

	(void)press;
	menu_open(browser, "Sort by", choose_order);
	menu_add(browser, 0, "default", "the largest change first");
	for (size_t i = 0; i < view->columns.nr; i++) {
		const struct column *column = &view->columns.at[i];

		strbuf_reset(&title);
		column_header(column, view->table, view->sides.nr, &title);
		if (title.len && !column->formula)
			menu_add(browser, i + 1, title.at, column->type->help);
		if (column_orders(view, column))
			menu_select(browser, i + 1);
	}
	strbuf_release(&title);
}

void order_step(struct browser *browser, struct key_press press)
{
	const struct view *view = &browser_step(browser)->view;
	size_t count = view->columns.nr, stride = press.key == '>' ? 1 : count - 1;
	size_t at = press.key == '>' ? count - 1 : 0;

	if (!count)
		return;
	for (size_t i = 0; i < count; i++)
		if (column_orders(view, &view->columns.at[i]))
			at = i;
	do
		at = (at + stride) % count;
	while (view->columns.at[at].formula);
	order_by_column(browser, &view->columns.at[at]);
}

void order_reverse(struct browser *browser, struct key_press press)
{
	(void)press;
	browser_step(browser)->options.reverse ^= true;
	rebuild_from_top(browser);
}
