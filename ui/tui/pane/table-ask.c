#include "ui/tui/pane/table-ask.h"

#include "ui/view/adjust.h"
#include "util/compare/course.h"

#define ALL_SIDES SIZE_MAX

static struct view_options *options_of(struct browser *browser)
{
	return &browser_step(browser)->options;
}

/* A new order is a question about what comes first. */
static void rebuild_from_top(struct browser *browser)
{
	browser_rebuild(browser);
	browser_step(browser)->cursor = 0;
}

static void order_by(struct browser *browser, const struct column *column)
{
	adjust_order(options_of(browser), &browser_step(browser)->view, column);
	rebuild_from_top(browser);
}

static void reverse_order(struct browser *browser)
{
	options_of(browser)->reverse ^= true;
	rebuild_from_top(browser);
}

void ask_order(struct browser *browser, const struct column *column)
{
	if (view_is_ordered_by(browser_view(browser), column))
		reverse_order(browser);
	else
		order_by(browser, column);
}

/* `value` counts the columns from 1; 0 is the order that the report opens in. */
static void take_order(struct browser *browser, size_t value)
{
	order_by(browser, value ? &browser_view(browser)->columns.at[value - 1] : NULL);
}

static void choose_order(struct browser *browser)
{
	const struct view *view = browser_view(browser);
	struct overlay *menu = &browser->overlay;
	struct strbuf title = { 0 };

	menu_open(menu, "Sort by", take_order);
	menu_add(menu, 0, "default", "the largest change first");
	for (size_t i = 0; i < view->columns.nr; i++) {
		const struct column *column = &view->columns.at[i];

		strbuf_reset(&title);
		view_title(view, column, &title);
		if (title.len && !column->formula)
			menu_add(menu, i + 1, title.at, column->type->help);
		if (view_is_ordered_by(view, column))
			menu_select(menu, i + 1);
	}
	strbuf_release(&title);
}

static void step_order(struct browser *browser)
{
	const struct view *view = browser_view(browser);
	bool right = browser->press.key == '>';
	size_t count = view->columns.nr, at = right ? count - 1 : 0;

	if (!count)
		return;
	for (size_t i = 0; i < count; i++)
		if (view_is_ordered_by(view, &view->columns.at[i]))
			at = i;
	do
		at = (at + (right ? 1 : count - 1)) % count;
	while (view->columns.at[at].formula);
	order_by(browser, &view->columns.at[at]);
}

static void choose_columns(struct browser *browser);

/* The host compares code or ranks, and keeps timelines, only once a column needs that. */
static bool lacks_figures(const struct browser *browser)
{
	const struct view *view = browser_view(browser);
	enum needs needs = options_needs(view->options);

	if ((needs & NEEDS_RANKS) && !view->table->imbalances)
		return true;
	if ((needs & NEEDS_TIMELINES) && browser->host->has_calls &&
	    course_step(view->table, 1) == 0)
		return true;
	return (needs & NEEDS_CODE) && !view->table->keys->changes.nr &&
	       key_layout_find(view_key(view), FIELD_SYMBOL) >= 0;
}

static void load_figures(struct browser *browser)
{
	struct step *step = browser_step(browser);
	struct error err;

	if (!view_can_break_down(&step->view) || !lacks_figures(browser))
		return;
	struct step *loaded =
		step_load(step, view_key(&step->view), options_copy(&step->options), browser->host,
			  &browser->progress, &browser->empty_fields, &err);

	if (!loaded) {
		browser_fail(browser, &err);
		return;
	}
	if (step_line(step))
		step_select_key(loaded, step_line(step)->row->key_id);
	array_last(&browser->steps) = loaded;
	step_free(step);
}

static void toggle_column(struct browser *browser, size_t index)
{
	const struct view *view = browser_view(browser);

	adjust_toggle_column(options_of(browser), view, view_column_type(view, index));
	load_figures(browser);
	browser_rebuild(browser);
	view = browser_view(browser);
	/* A new column comes last, so scrolling to the end brings it into sight. */
	if (view_shows(view, view_column_type(view, index)))
		browser_step(browser)->first_column = SIZE_MAX;
	choose_columns(browser);
	menu_select(&browser->overlay, index);
}

static void choose_columns(struct browser *browser)
{
	const struct view *view = browser_view(browser);
	const struct column_type *type;
	struct strbuf name = { 0 };

	menu_open(&browser->overlay, "Columns", toggle_column);
	browser->overlay.hints = "Space add or remove  Esc close";
	for (size_t i = 0; (type = view_column_type(view, i)); i++) {
		strbuf_reset(&name);
		strbuf_addf(&name, "[%c] %s", view_shows(view, type) ? 'x' : ' ', type->name);
		if (view_can_show(view, type) &&
		    (browser->host->has_calls || !(type->needs & NEEDS_TIMELINES)))
			menu_add(&browser->overlay, i, name.at, type->help);
	}
	strbuf_release(&name);
}

static bool can_compare(struct browser *browser)
{
	if (browser_view(browser)->sides.nr == 1)
		browser_say(browser, "There is only one side");
	return browser_view(browser)->sides.nr > 1;
}

static void next_computation(struct browser *browser)
{
	if (!can_compare(browser))
		return;
	adjust_next_computation(options_of(browser));
	browser_rebuild(browser);
}

static void take_weights(struct browser *browser, enum prompt_event event)
{
	struct span text = strbuf_span(&browser->overlay.input);
	struct error err;

	if (event != PROMPT_ACCEPTED)
		return;
	if (adjust_weights(options_of(browser), browser_view(browser), text, &err) < 0)
		browser_say(browser, "%s", err.message);
	else
		browser_rebuild(browser);
}

static void edit_weights(struct browser *browser)
{
	if (can_compare(browser))
		prompt_open(&browser->overlay,
			    "Weights of baseline,variant: ", "such as 2,3  Enter apply  Esc cancel",
			    take_weights);
}

static void toggle_formulas(struct browser *browser)
{
	struct step *step = browser_step(browser);

	if (!can_compare(browser))
		return;
	step->options.formula ^= true;
	browser_rebuild(browser);

	step->first_column = 0;
}

static void toggle_scope(struct browser *browser)
{
	if (!browser_use_stacks(browser))
		return;
	adjust_toggle_scope(options_of(browser), &browser_step(browser)->folds);
	browser_rebuild(browser);
}

static void next_metric(struct browser *browser)
{
	struct table *table = view_next_table(browser_view(browser), browser->press.key != K_TAB);

	if (table)
		browser_show_table(browser, table);
	else
		browser_say(browser, "There is no other metric");
}

static void show_pair(struct browser *browser, size_t base, size_t variant)
{
	adjust_pair(options_of(browser), browser_view(browser), base, variant);
	browser_rebuild(browser);
}

/* Each item's value is its side, counted from `first_value`. */
static void add_sides(struct browser *browser, size_t first_value, size_t except)
{
	const side_list *sides = view_all_sides(browser_view(browser));
	struct strbuf place = { 0 };

	for (size_t i = 0; i < sides->nr; i++) {
		strbuf_reset(&place);
		strbuf_addf(&place, "side %zu", i);
		if (i != except)
			menu_add(&browser->overlay, first_value + i, place.at, sides->at[i].label);
	}
	strbuf_release(&place);
}

/* Pairs are numbered by baseline, and then by variant. */
static void take_pair(struct browser *browser, size_t pair)
{
	size_t nr_sides = view_all_sides(browser_view(browser))->nr;

	show_pair(browser, pair / nr_sides, pair % nr_sides);
}

static void take_baseline(struct browser *browser, size_t side)
{
	if (side == ALL_SIDES) {
		show_pair(browser, 0, 0);
		return;
	}
	menu_open(&browser->overlay, "Variant", take_pair);
	add_sides(browser, side * view_all_sides(browser_view(browser))->nr, side);
}

static void choose_sides(struct browser *browser)
{
	if (!can_compare(browser))
		return;
	menu_open(&browser->overlay, "Baseline", take_baseline);
	add_sides(browser, 0, ALL_SIDES);
	menu_add(&browser->overlay, ALL_SIDES, "all", "every variant against side 0");
}

static void swap_sides(struct browser *browser)
{
	const side_choice *sides = &browser_view(browser)->sides;

	if (sides->nr == 2)
		show_pair(browser, sides->at[1], sides->at[0]);
	else
		choose_sides(browser);
}

static void toggle_only(struct browser *browser)
{
	struct view_options *options = options_of(browser);
	int key = browser->press.key;
	enum row_filter only = key == '!'   ? ONLY_SIGNIFICANT
			       : key == ']' ? ONLY_SLOWER
					    : ONLY_FASTER;

	if (!can_compare(browser))
		return;
	options->only = options->only == only ? ONLY_ALL : only;
	browser_rebuild(browser);
}

/* clang-format off */
const struct binding ask_keys[] = {
	{ { 's' }, "s", IN_FRONT, choose_order, "choose the column to sort by", "sort" },
	{ { '<', '>' }, "< >", IN_FRONT, step_order, "sort by the column to the left or right" },
	{ { 'R' }, "R", IN_FRONT, reverse_order, "reverse the order" },
	{ { 'a' }, "a", IN_FRONT, choose_columns, "add and remove columns", "columns" },
	{ { 'x' }, "x", IN_FRONT, next_computation, "perf diff's table: delta, ratio, weighted diff, off" },
	{ { 'w' }, "w", IN_FRONT, edit_weights, "edit the weights" },
	{ { 'F' }, "F", IN_FRONT, toggle_formulas, "formulas" },
	{ { 'I' }, "I", IN_FRONT, toggle_scope, "self or inclusive cost" },
	{ { K_TAB, K_BACK_TAB }, "Tab Shift-Tab", ANYWHERE, next_metric, "the next or previous metric" },
	{ { 'S' }, "S", ANYWHERE, swap_sides, "swap the sides" },
	{ { '2' }, "2", ANYWHERE, choose_sides, "choose two of many sides" },
	{ { ']', '[' }, "] [", IN_FRONT, toggle_only, "only slower, or only faster rows" },
	{ { '!' }, "!", IN_FRONT, toggle_only, "only significant rows" },
	{ { 0 } },
};
/* clang-format on */
