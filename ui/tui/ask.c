/* Changes the current step's columns, metric, sides and filters. */
#include "ui/tui/actions.h"
#include "ui/tui/browser.h"
#include "ui/view/adjust.h"

static struct view_options *options_of(struct browser *browser)
{
	return &browser_step(browser)->options;
}

static bool can_compare(struct browser *browser)
{
	if (browser_step(browser)->table->nr_sides == 1)
		browser_say(browser, "There is only one side");
	return browser_step(browser)->table->nr_sides > 1;
}

static void toggle_column(struct browser *browser, size_t index)
{
	struct step *step = browser_step(browser);

	adjust_toggle_column(&step->options, &step->view, view_column_type(&step->view, index));
	browser_rebuild(browser);
	ask_columns(browser, (struct key_press){ 0 });
	menu_select(browser, index);
}

void ask_columns(struct browser *browser, struct key_press press)
{
	const struct step *step = browser_step(browser);
	const struct registry *registry = step->options.registry;
	struct strbuf name = { 0 };

	(void)press;
	menu_open(browser, "Columns", toggle_column);
	browser->overlay.hints = "Space add or remove  Esc close";
	for (size_t i = 0; i < registry->types.nr; i++) {
		const struct column_type *type = registry->types.at[i];

		strbuf_reset(&name);
		strbuf_addf(&name, "[%c] %s", view_shows(&step->view, type) ? 'x' : ' ',
			    type->name);
		if (step->view.sides.nr > 1 || type->arity != FOR_EACH_VARIANT)
			menu_add(browser, i, name.at, type->help);
	}
	strbuf_release(&name);
}

/* As -c does, or with no type, as leaving it out does. */
static void compute(struct browser *browser, struct column_choice choice)
{
	struct view_options *options = options_of(browser);

	options->computed.nr = 0;
	if (choice.type)
		array_push(&options->computed, choice);
	options->style.perf = choice.type;
	options->order.type = NULL;
	browser_rebuild(browser);
}

void ask_computation(struct browser *browser, struct key_press press)
{
	const struct view_options *options = options_of(browser);
	const struct column_type *current =
		options->computed.nr ? options->computed.at[0].type : NULL;
	const struct column_type *next = registry_next_computation(options->registry, current);

	(void)press;
	if (can_compare(browser))
		compute(browser,
			next ? options_choice(options, next) : (struct column_choice){ 0 });
}

/* The first column that takes arguments: among those shown, or else among all. */
static const struct column_type *weighted_type(const struct step *step)
{
	array_for_each(column, &step->view.columns)
		if (column->type->parameters[0])
			return column->type;
	array_for_each(type, &step->options.registry->types)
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

static void take_weights(struct browser *browser, enum prompt_event event, int key)
{
	struct view_options *options = options_of(browser);
	struct column_choice choice = choice_of(weighted_type(browser_step(browser)));
	struct error err;

	(void)key;
	if (event != PROMPT_ACCEPTED)
		return;
	if (choice_parse_arguments(&choice, strbuf_span(&browser->overlay.input), &err) < 0) {
		browser_say(browser, "%s", err.message);
		return;
	}
	if (options->order.type == choice.type)
		options->order = choice;
	if (replace_choice(&options->computed, choice) || replace_choice(&options->columns, choice))
		browser_rebuild(browser);
	else
		compute(browser, choice);
}

void ask_weights(struct browser *browser, struct key_press press)
{
	const struct column_type *type = weighted_type(browser_step(browser));

	(void)press;
	if (type && can_compare(browser))
		prompt_open(browser,
			    "Weights of baseline,variant: ", "such as 2,3  Enter apply  Esc cancel",
			    take_weights);
}

void ask_formula(struct browser *browser, struct key_press press)
{
	struct step *step = browser_step(browser);

	(void)press;
	if (!can_compare(browser))
		return;
	step->options.formula ^= true;
	browser_rebuild(browser);

	/* Bring the first formula into sight. */
	step->first_column = 0;
	for (size_t i = step->view.columns.nr; i--;)
		if (step->view.columns.at[i].formula)
			step->first_column = i;
}

void ask_scope(struct browser *browser, struct key_press press)
{
	struct view_options *options = options_of(browser);

	(void)press;
	if (!browser_use_stacks(browser))
		return;
	options->scope = options->scope == SCOPE_SELF ? SCOPE_INCLUSIVE : SCOPE_SELF;
	if (options->relation == RELATION_CALLEES) {
		options->relation = RELATION_MEMBERS;
		array_release(&browser_step(browser)->folds);
	}
	browser_rebuild(browser);
}

void ask_metric(struct browser *browser, struct key_press press)
{
	struct step *step = browser_step(browser);
	struct table *const *tables = step->comparison->tables.at;
	size_t count = step->comparison->tables.nr, at = 0;

	while (tables[at] != step->table)
		at++;
	do
		at = (at + (press.key == K_TAB ? 1 : count - 1)) % count;
	while (tables[at]->metric.prominence == METRIC_AUXILIARY && tables[at] != step->table);
	if (tables[at] == step->table) {
		browser_say(browser, "There is no other metric");
		return;
	}
	step_show_table(step, tables[at]);
	flame_pane_refresh(browser);
}

static void show_pair(struct browser *browser, size_t base, size_t variant)
{
	struct view_options *options = options_of(browser);

	options->pair.chosen =
		base != variant && (base || browser_step(browser)->table->nr_sides > 2);
	options->pair.base = base;
	options->pair.variant = variant;
	options->order_variant = 0;
	browser_rebuild(browser);
}

void ask_swap(struct browser *browser, struct key_press press)
{
	const side_choice *sides = &browser_step(browser)->view.sides;

	(void)press;
	if (sides->nr > 2)
		ask_sides(browser, press);
	else if (can_compare(browser))
		show_pair(browser, sides->at[1], sides->at[0]);
}

static void add_sides(struct browser *browser, size_t except)
{
	const side_list *sides = &browser_step(browser)->comparison->sides;
	struct strbuf place = { 0 };

	for (size_t i = 0; i < sides->nr; i++) {
		strbuf_reset(&place);
		strbuf_addf(&place, "side %zu", i);
		if (i != except)
			menu_add(browser, i, place.at, sides->at[i].label);
	}
	strbuf_release(&place);
}

static void choose_variant(struct browser *browser, size_t side)
{
	show_pair(browser, browser->chosen_base, side);
}

static void choose_baseline(struct browser *browser, size_t side)
{
	if (side == SIZE_MAX) {
		show_pair(browser, 0, 0);
		return;
	}
	browser->chosen_base = side;
	menu_open(browser, "Variant", choose_variant);
	add_sides(browser, side);
}

void ask_sides(struct browser *browser, struct key_press press)
{
	(void)press;
	if (!can_compare(browser))
		return;
	menu_open(browser, "Baseline", choose_baseline);
	add_sides(browser, SIZE_MAX);
	menu_add(browser, SIZE_MAX, "all", "every variant against side 0");
}

void ask_only(struct browser *browser, struct key_press press)
{
	struct view_options *options = options_of(browser);
	enum row_filter only = press.key == '!'	  ? ONLY_SIGNIFICANT
			       : press.key == ']' ? ONLY_SLOWER
						  : ONLY_FASTER;

	if (!can_compare(browser))
		return;
	options->only = options->only == only ? ONLY_ALL : only;
	browser_rebuild(browser);
}
