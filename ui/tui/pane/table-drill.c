#include "ui/tui/pane/table-drill.h"

#include "ui/tui/pane/table-fold.h"
#include "ui/tui/search.h"
#include "ui/view/adjust.h"

/* The keys to break a row down by, the likeliest first. */
static const struct {
	int id;
	const char *help;
} breakdowns[] = {
	{ FIELD_FILE, "the file that the calls were on" },
	{ FIELD_NAME, "the operation" },
	{ FIELD_SYMBOL, "the function" },

	{ FIELD_SRCLINE, "the source line, or the offset where there are no lines" },
	{ FIELD_PARENT, "the direct caller" },
	{ FIELD_FUNCTION, "the innermost inlined function" },
	{ FIELD_RANK, "the rank of the process" },
	{ FIELD_PHASE, "the epoch, step or other phase" },
	{ FIELD_HOST, "the machine" },
	{ FIELD_COMM, "the name of the thread" },
	{ FIELD_PID, "the process or thread; ids rarely pair between runs" },
	{ FIELD_TID, "the thread" },
	{ FIELD_INPUT, "the file of the trace" },
	{ FIELD_CAT, "the category" },
	{ FIELD_DSO, "the object" },
	{ FIELD_SRCFILE, "the source file" },
	{ FIELD_CPU, "the CPU, if it was recorded" },
};

static const struct key_layout *key_of(const struct step *step)
{
	return view_key(&step->view);
}

static struct view_options next_options(const struct step *step)
{
	struct view_options options = options_copy(&step->options);

	adjust_to_other_rows(&options);
	return options;
}

/* Takes over `options`. */
static void load_step(struct browser *browser, const struct key_layout *key,
		      struct view_options options)
{
	struct error err;
	struct step *step = step_load(browser_step(browser), key, options, browser->host,
				      &browser->progress, &browser->empty_fields, &err);

	browser_push(browser, step, &err);
}

/* Keeps only the selected row, and splits it by the fields that `key` adds. */
static void break_down(struct browser *browser, const struct key_layout *key)
{
	const struct step *step = browser_step(browser);
	const struct line *line = step_line(step);
	struct view_options options = next_options(step);

	/* A caller's figures are part of its entry's, not its own. */
	while (line->depth && !row_net(line->row))
		line = view_parent(&step->view, line);
	adjust_zoom(&options, line->row, ALL_FIELDS);
	load_step(browser, key, options);
}

/* `value` is a field's id; from FIELD_ARGS on, it counts the host's args.X keys. */
static void take_key(struct browser *browser, size_t value)
{
	struct key_layout key = *key_of(browser_step(browser));
	const char *name = value < FIELD_ARGS ? field_name((int)value)
					      : browser->host->arg_keys.at[value - FIELD_ARGS];
	struct error err;

	if (key_layout_add(&key, name, FIELD_BIT(MIN(value, FIELD_ARGS)), &err) < 0)
		browser_say(browser, "%s", err.message);
	else
		break_down(browser, &key);
}

static field_set offered_fields(const struct browser *browser)
{
	return view_can_break_down(browser_view(browser)) ? browser->host->fields : 0;
}

static field_set unused_fields(const struct browser *browser)
{
	field_set known = 0;

	for (size_t i = 0; i < ARRAY_SIZE(breakdowns); i++)
		known |= FIELD_BIT(breakdowns[i].id);
	return known & offered_fields(browser) & ~browser->empty_fields &
	       ~key_layout_fields(key_of(browser_step(browser)));
}

static bool is_unused_arg(const struct browser *browser, const char *name)
{
	return (offered_fields(browser) & FIELD_BIT(FIELD_ARGS)) &&
	       key_layout_find_name(key_of(browser_step(browser)), span_of(name)) < 0;
}

static bool has_unused_keys(const struct browser *browser)
{
	array_for_each(name, &browser->host->arg_keys)
		if (is_unused_arg(browser, *name))
			return true;
	return unused_fields(browser);
}

static void choose_key(struct browser *browser)
{
	const strlist *args = &browser->host->arg_keys;
	field_set unused = unused_fields(browser);

	if (!step_line(browser_step(browser)) || !has_unused_keys(browser)) {
		browser_say(browser, "There is nothing to break down");
		return;
	}
	menu_open(&browser->overlay, "Break the row down by", take_key);
	for (size_t i = 0; i < ARRAY_SIZE(breakdowns); i++)
		if (unused & FIELD_BIT(breakdowns[i].id))
			menu_add(&browser->overlay, (size_t)breakdowns[i].id,
				 field_name(breakdowns[i].id), breakdowns[i].help);
	for (size_t i = 0; i < args->nr; i++)
		if (is_unused_arg(browser, args->at[i]))
			menu_add(&browser->overlay, FIELD_ARGS + i, args->at[i], "");
}

/* The fields of the first step that grouping has taken out of the key. */
static field_set grouped_fields(const struct browser *browser)
{
	return key_layout_fields(key_of(browser->steps.at[0])) & unused_fields(browser);
}

static bool unfolds(const struct step *step)
{
	return view_can_unfold(&step->view, step_line(step)->row);
}

const char *drill_hint(const struct browser *browser)
{
	const struct step *step = browser_step(browser);

	if (!step_line(step))
		return NULL;
	if (grouped_fields(browser))
		return "zoom in";
	if (step_line(step)->unfolded)
		return "fold";
	if (row_is_net(step_line(step)->row))
		return "parts";
	if (step_line(step) && row_shift(step_line(step)->row))
		return "compare";
	if (unfolds(step))
		return relation_name(view_relation(&step->view));
	return has_unused_keys(browser) ? "break down" : NULL;
}

static void compare_around(struct browser *browser)
{
	const struct step *from = browser_step(browser);
	struct error err;

	browser_push(
		browser,
		step_around(from, step_line(from)->row, browser->host, &browser->progress, &err),
		&err);
}

void drill_in(struct browser *browser)
{
	const struct key_layout *first = key_of(browser->steps.at[0]);
	struct key_layout key = *key_of(browser_step(browser));

	if (!step_line(browser_step(browser)))
		return;
	if (row_shift(step_line(browser_step(browser))->row)) {
		compare_around(browser);
	} else if (grouped_fields(browser)) {
		for (size_t i = 0; i < first->nr; i++)
			if (grouped_fields(browser) & FIELD_BIT(first->fields[i].id))
				key_layout_add_id(&key, first->fields[i].id);
		break_down(browser, &key);
	} else if (unfolds(browser_step(browser))) {
		fold_toggle(browser);
	} else {
		choose_key(browser);
	}
}

/* The first of the two that the inputs have, or -1 after saying that they have neither. */
static int offered_field(struct browser *browser, int usual, int other)
{
	if (offered_fields(browser) & (FIELD_BIT(usual) | FIELD_BIT(other)))
		return offered_fields(browser) & FIELD_BIT(usual) ? usual : other;
	browser_say(browser, "These rows have no key '%s'", field_name(usual));
	return -1;
}

static void group_by(struct browser *browser, int field)
{
	struct key_layout key = { 0 };

	if (field < 0)
		return;
	struct view_options options = next_options(browser_step(browser));

	memset(options.zoom, 0, sizeof(options.zoom));
	key_layout_add_id(&key, field);
	load_step(browser, &key, options);
}

static void group_by_object(struct browser *browser)
{
	group_by(browser, offered_field(browser, FIELD_DSO, FIELD_CAT));
}

static void group_by_thread(struct browser *browser)
{
	group_by(browser, offered_field(browser, FIELD_COMM, FIELD_TID));
}

static void step_out(struct browser *browser)
{
	if (browser->steps.nr > 1)
		step_free(browser->steps.at[--browser->steps.nr]);
	else
		browser_say(browser, "This is the first step; q leaves");
}

static void zoom_into_object(struct browser *browser)
{
	const struct step *step = browser_step(browser);
	int field = offered_field(browser, FIELD_DSO, FIELD_CAT);

	if (field < 0 || !step_line(step))
		return;
	if (key_layout_find(key_of(step), field) < 0) {
		browser_say(browser, "These rows are not by '%s'; o groups them so",
			    field_name(field));
	} else if (grouped_fields(browser)) {
		drill_in(browser);
	} else if (step->options.zoom[field]) {
		step_out(browser);
	} else {
		struct view_options options = next_options(step);

		adjust_zoom(&options, step_line(step)->row, FIELD_BIT(field));
		array_push(&browser->steps, step_new(step->view.table, options));
		browser_step(browser)->focus = step->focus;
	}
}

static int function_field(const struct browser *browser)
{
	const struct key_layout *key = key_of(browser_step(browser));
	int inlined = key_layout_find(key, FIELD_FUNCTION);

	return inlined >= 0 ? inlined : key_layout_find(key, FIELD_SYMBOL);
}

static void annotate(struct browser *browser)
{
	const struct line *line = step_line(browser_step(browser));

	if (line && function_field(browser) >= 0)
		browser_annotate(browser, row_key(line->row)[function_field(browser)]);
	else
		browser_say(browser, "These rows are not functions, so they have no source lines");
}

static bool has_single_calls(const struct browser *browser)
{
	return browser->host->has_calls && view_can_break_down(browser_view(browser)) &&
	       step_line(browser_step(browser));
}

static void list_slowest(struct browser *browser)
{
	const struct step *from = browser_step(browser);
	struct error err;

	if (has_single_calls(browser))
		browser_push(browser,
			     step_slowest(from, step_line(from)->row, browser->host,
					  &browser->progress, &err),
			     &err);
	else
		browser_say(browser, "Only the rows of a trace are made of single calls");
}

static void go_back(struct browser *browser)
{
	struct step *step = browser_step(browser);

	if (browser->search.pattern) {
		search_clear(&browser->search);
	} else if (step->options.pattern) {
		step_filter(step, NULL);
	} else if (step_line(step) && (step_line(step)->unfolded || step_line(step)->depth)) {
		fold_close(browser);
	} else {
		step_out(browser);
	}
}

/* clang-format off */
const struct binding drill_keys[] = {
	{ { K_ENTER }, "Enter", IN_FRONT, drill_in, "show the row's callers, or else what it is made of" },
	{ { 'm' }, "m", IN_FRONT, choose_key, "break the row down by another key", "by key" },
	{ { 'A' }, "A", IN_FRONT, annotate, "annotate: the function's source lines on both sides" },
	{ { 'L' }, "L", IN_FRONT, list_slowest, "list the row's slowest calls", "slowest", has_single_calls },
	{ { K_ESCAPE, K_BACKSPACE }, "Esc", IN_FRONT, go_back, "end a search or filter, or step back" },
	{ { '+' }, "+", IN_FRONT, fold_toggle, "unfold or fold one level" },
	{ { 'e' }, "e", IN_FRONT, fold_open_below, "unfold all below the row" },
	{ { 'c' }, "c", IN_FRONT, fold_close, "fold the row, or the one above it" },
	{ { 'E' }, "E", IN_FRONT, fold_open_all, "unfold all rows" },
	{ { 'C' }, "C", IN_FRONT, fold_close_all, "fold all rows" },
	{ { 'r' }, "r", IN_FRONT, fold_switch_relation, "unfold callers or callees" },
	{ { 'o' }, "o", IN_FRONT, group_by_object, "group by object, or by category" },
	{ { 'd' }, "d", IN_FRONT, zoom_into_object, "zoom into the row's object, or category" },
	{ { 't' }, "t", IN_FRONT, group_by_thread, "group by thread; Enter then zooms into one" },
	{ { 0 } },
};
/* clang-format on */
