#include "ui/tui/keymap.h"

#include "ui/tui/actions.h"
#include "ui/tui/drill.h"

enum place {
	IN_TABLE = 1,
	IN_FLAME = 2,
	ANYWHERE = IN_TABLE | IN_FLAME,
	OVER_DETAILS = 4, /* where the mouse is */
};

struct binding {
	int keys[4];
	const char *label; /* NULL makes the row a heading in the help */
	enum place place;
	action_fn *action;
	const char *help;
	const char *hint; /* for the last line of the screen, or NULL */
};

static action_fn show_help;

static void show_information(struct browser *browser, struct key_press press)
{
	const struct comparison *comparison = browser_step(browser)->comparison;
	headline_list lines = { 0 };
	struct strbuf text = { 0 };

	(void)press;
	array_for_each(warning, &comparison->warnings) {
		strbuf_addstr(&text, *warning);
		headline_add(&lines, "warning", &text, TONE_WORSE);
	}
	array_for_each(side, &comparison->sides) {
		strbuf_addstr(&text, side->label);
		headline_add(&lines, side == comparison->sides.at ? "baseline" : "variant", &text,
			     TONE_PLAIN);
		array_for_each(path, &side->paths) {
			strbuf_addf(&text, "path: %s", *path);
			headline_add(&lines, "", &text, TONE_DIM);
		}
		headline_facts(side, &lines);
	}
	headline_totals(&browser_step(browser)->view, true, &lines);
	headline_footer(&browser_step(browser)->view, &lines);
	page_open(browser, "Sides and warnings", lines);
}

static void save_view(struct browser *browser, struct key_press press)
{
	struct strbuf path = { 0 };
	struct error err;

	(void)press;
	if (browser->host->save(browser->host->context, &browser_step(browser)->view, &path, &err) <
	    0)
		browser_say(browser, "%s", err.message);
	else
		browser_say(browser, "Saved as %s", strbuf_str(&path));
	strbuf_release(&path);
}

static void quit(struct browser *browser, struct key_press press)
{
	(void)press;
	browser->done = true;
}

/* clang-format off */
/* Of those that fit a key and its place, the first acts. */
static const struct binding bindings[] = {
	{ .help = "General" },
	{ { '?', K_F1 }, "?", ANYWHERE, show_help, "this help" },
	{ { 'q' }, "q", ANYWHERE, quit, "leave", "quit" },
	{ { 'v' }, "v", ANYWHERE, detail_toggle, "details of the selection", "details" },
	{ { 'J', 'K' }, "J K", ANYWHERE, detail_scroll, "scroll the details down or up" },
	{ { K_WHEEL_UP, K_WHEEL_DOWN }, "wheel", OVER_DETAILS, detail_scroll, "over the details, scroll them" },
	{ { 'f' }, "f", IN_TABLE, flame_toggle, "the flame graph", "flame" },
	{ { 'i' }, "i", ANYWHERE, show_information, "the sides' metadata, and the warnings" },
	{ { 'P' }, "P", ANYWHERE, save_view, "save the table, with the command that reproduces it" },

	{ .help = "Move" },
	{ { K_UP, K_DOWN, 'k', 'j' }, "Up Down k j", IN_TABLE, table_move, "by row" },
	{ { K_PAGE_UP, K_PAGE_DOWN, 'b', ' ' }, "PgUp PgDn b Space", IN_TABLE, table_move, "by page" },
	{ { K_HOME, K_END, 'g', 'G' }, "Home End g G", IN_TABLE, table_move, "to the first or last row" },
	{ { K_LEFT, K_RIGHT, 'h', 'l' }, "Left Right h l", IN_TABLE, table_scroll_sideways, "scroll the columns" },
	{ { K_WHEEL_UP, K_WHEEL_DOWN }, "wheel", IN_TABLE, table_move, "by three rows" },
	{ { K_CLICK }, "click", IN_TABLE, table_click, "select a row, open the selected one, or sort by a title" },

	{ .help = "Drill down" },
	{ { K_ENTER }, "Enter", IN_TABLE, drill_in, "show the row's callers, or else what it is made of" },
	{ { 'm' }, "m", IN_TABLE, drill_choose_key, "break the row down by another key", "by key" },
	{ { K_ESCAPE, K_BACKSPACE }, "Esc", IN_TABLE, drill_back, "end a search or filter, or step back" },
	{ { '+' }, "+", IN_TABLE, fold_toggle, "unfold or fold one level" },
	{ { 'e' }, "e", IN_TABLE, fold_open_below, "unfold all below the row" },
	{ { 'c' }, "c", IN_TABLE, fold_close, "fold the row, or the one above it" },
	{ { 'E' }, "E", IN_TABLE, fold_open_all, "unfold all rows" },
	{ { 'C' }, "C", IN_TABLE, fold_close_all, "fold all rows" },
	{ { 'r' }, "r", IN_TABLE, fold_switch_relation, "unfold callers or callees" },
	{ { 'o' }, "o", IN_TABLE, drill_group_by_object, "group by object, or by category" },
	{ { 'd' }, "d", IN_TABLE, drill_into_object, "zoom into the row's object, or category" },
	{ { 't' }, "t", IN_TABLE, drill_group_by_thread, "group by thread; Enter then zooms into one" },

	{ .help = "Search" },
	{ { '/' }, "/", ANYWHERE, search_start, "search; then Ctrl-F for a fuzzy pattern, Ctrl-T to match case", "search" },
	{ { 'n', 'N' }, "n N", ANYWHERE, search_step, "the next or previous match" },
	{ { '&' }, "&", IN_TABLE, search_start, "show only the rows that match" },

	{ .help = "Change the question" },
	{ { 's' }, "s", IN_TABLE, order_choose, "choose the column to sort by", "sort" },
	{ { '<', '>' }, "< >", IN_TABLE, order_step, "sort by the column to the left or right" },
	{ { 'R' }, "R", IN_TABLE, order_reverse, "reverse the order" },
	{ { 'a' }, "a", IN_TABLE, ask_columns, "add and remove columns", "columns" },
	{ { 'x' }, "x", IN_TABLE, ask_computation, "perf diff's table: delta, ratio, weighted diff, off" },
	{ { 'w' }, "w", IN_TABLE, ask_weights, "edit the weights" },
	{ { 'F' }, "F", IN_TABLE, ask_formula, "formulas" },
	{ { 'I' }, "I", IN_TABLE, ask_scope, "self or inclusive cost" },
	{ { K_TAB, K_BACK_TAB }, "Tab Shift-Tab", ANYWHERE, ask_metric, "the next or previous metric" },
	{ { 'S' }, "S", ANYWHERE, ask_swap, "swap the sides" },
	{ { '2' }, "2", ANYWHERE, ask_sides, "choose two of many sides" },
	{ { ']', '[' }, "] [", IN_TABLE, ask_only, "only slower, or only faster rows" },
	{ { '!' }, "!", IN_TABLE, ask_only, "only significant rows" },

	{ .help = "Flame graph" },
	{ { K_UP, K_DOWN, 'k', 'j' }, "Up Down k j", IN_FLAME, flame_move, "to the frame above or below" },
	{ { K_LEFT, K_RIGHT, 'h', 'l' }, "Left Right h l", IN_FLAME, flame_move, "to the frame beside" },
	{ { K_CLICK }, "click", IN_FLAME, flame_click, "select a frame, or zoom into the selected one" },
	{ { K_ENTER }, "Enter", IN_FLAME, flame_zoom, "zoom into the frame", "zoom" },
	{ { K_ESCAPE, K_BACKSPACE }, "Esc", IN_FLAME, flame_back, "zoom out, or go back to the table" },
	{ { '+', '-', K_WHEEL_UP, K_WHEEL_DOWN }, "+ -", IN_FLAME, flame_scale, "widen or narrow all frames", "scale" },
	{ { 'r' }, "r", IN_FLAME, flame_invert, "invert: from the functions that ran up to their callers", "invert" },
	{ { 'w' }, "w", IN_FLAME, flame_switch_widths, "take the widths from the other side", "widths" },
	{ { 'f' }, "f", IN_FLAME, flame_toggle, "the table, at the selected function", "table" },
};
/* clang-format on */

static void show_help(struct browser *browser, struct key_press press)
{
	headline_list lines = { 0 };
	struct strbuf text = { 0 };

	(void)press;
	for (const struct binding *at = bindings; at < bindings + ARRAY_SIZE(bindings); at++) {
		if (at->label) {
			strbuf_addstr(&text, at->help);
			headline_add(&lines, at->label, &text, TONE_PLAIN);
		} else {
			strbuf_addf(&text, "-- %s --", at->help);
			headline_add(&lines, NULL, &text, TONE_DIM);
		}
	}
	page_open(browser, "Keys", lines);
}

static enum place place_of(const struct browser *browser)
{
	return browser->flame.open ? IN_FLAME : IN_TABLE;
}

static bool is_over_details(struct browser *browser, struct key_press press)
{
	struct regions regions = browser_regions(browser);

	return press.y >= regions.detail_y && press.y < regions.detail_y + regions.detail_rows;
}

void keymap_dispatch(struct browser *browser, struct key_press press)
{
	enum place place = place_of(browser) | (is_over_details(browser, press) ? OVER_DETAILS : 0);

	for (const struct binding *at = bindings; at < bindings + ARRAY_SIZE(bindings); at++) {
		for (size_t i = 0; i < ARRAY_SIZE(at->keys) && (at->place & place); i++) {
			if (at->keys[i] && at->keys[i] == press.key) {
				at->action(browser, press);
				return;
			}
		}
	}
	browser_say(browser, "That key does nothing here; ? lists the keys");
}

void keymap_hints(struct browser *browser, struct strbuf *out)
{
	const char *enter = browser->flame.open ? NULL : drill_hint(browser);
	bool has_stacks = comparison_table_with_stacks(browser_step(browser)->comparison);

	strbuf_addstr(out, "? help  ");
	if (enter)
		strbuf_addf(out, "Enter %s  ", enter);
	if (browser->steps.nr > 1 || browser->flame.open)
		strbuf_addstr(out, "Esc back  ");
	for (const struct binding *at = bindings; at < bindings + ARRAY_SIZE(bindings); at++)
		if (at->hint && (at->place & place_of(browser)) &&
		    (has_stacks || at->action != flame_toggle))
			strbuf_addf(out, "%s %s  ", at->label, at->hint);
}
