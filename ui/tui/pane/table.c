/*
 * The table. Its figures scroll sideways by whole columns, beside fixed names. The user's place in
 * it is part of the step, so that stepping back finds it again.
 */
#include "ui/report/about.h"
#include "ui/tui/pane/table-ask.h"
#include "ui/tui/pane/table-drill.h"
#include "ui/tui/pane/table-fold.h"
#include "ui/tui/scroll.h"
#include "ui/tui/search.h"
#include "ui/view/render.h"
#include "util/base/text.h"

extern const struct pane_type table_pane;

struct placed_slot {
	const struct slot *slot;
	int x;
};

struct placing {
	ARRAY(struct placed_slot) slots;
	bool more_left, more_right;
	int edge; /* the x after the columns that scroll */
};

static bool stays_in_sight(const struct slot *slot)
{
	return slot->kind >= SLOT_KEY && slot->place == PLACE_ROW;
}

typedef ARRAY(const struct slot *) slot_choice;

/* The figures that fit the screen, and after them those that the layout left out. */
static slot_choice scrolling_slots(const slot_list *slots)
{
	slot_choice chosen = { 0 };

	array_for_each(slot, slots)
		if (slot->place == PLACE_ROW && !stays_in_sight(slot))
			array_push(&chosen, slot);
	array_for_each(slot, slots)
		if (slot->place == PLACE_NONE)
			array_push(&chosen, slot);
	return chosen;
}

static void place(struct placing *placing, const struct slot *slot, int *x)
{
	array_push(&placing->slots, (struct placed_slot){ slot, *x + COLUMN_GAP });
	*x += COLUMN_GAP + slot->width;
}

static struct placing place_slots(struct browser *browser)
{
	struct step *step = browser_step(browser);
	const slot_list *slots = step_layout(step, browser->width);
	slot_choice figures = scrolling_slots(slots);
	struct placing placing = { 0 };
	int room = browser->width, all = 0, x = 0;
	size_t next = figures.nr;

	array_for_each(slot, slots)
		room -= stays_in_sight(slot) ? COLUMN_GAP + slot->width : 0;

	/* Scroll no further than shows the last column. */
	while (next && (all += COLUMN_GAP + figures.at[next - 1]->width) <= room)
		next--;
	step->first_column = MIN(step->first_column, MIN(next, MAX(figures.nr, 1) - 1));

	/* A figure that was scrolled to is shown whole, even if it pushes the names off the edge.
	 */
	for (next = step->first_column; next < figures.nr; next++) {
		if (x + COLUMN_GAP + figures.at[next]->width > room && (x || !next))
			break;
		place(&placing, figures.at[next], &x);
	}
	placing.more_left = step->first_column > 0;
	placing.more_right = next < figures.nr;
	placing.edge = x;
	array_for_each(slot, slots)
		if (stays_in_sight(slot))
			place(&placing, slot, &x);
	array_release(&figures);
	return placing;
}

static int look_of(const struct browser *browser, const struct line *line, const struct slot *slot,
		   enum tone tone)
{
	const struct step *step = browser_step(browser);

	if (!line)
		return view_is_ordered_by(&step->view, slot->column) ? LOOK_SORTED : LOOK_TITLE;
	return line == step_line(step) ? LOOK_SELECTED : (int)tone;
}

/* Draws the titles if `line` is NULL. */
static void draw_line(struct browser *browser, const struct placing *placing,
		      const struct line *line, int y, struct canvas *canvas)
{
	struct step *step = browser_step(browser);
	struct strbuf cell = { 0 };

	array_for_each(placed, &placing->slots) {
		const struct slot *slot = placed->slot;
		struct placement placement = view_render(&step->view, line, slot, &cell);
		int look = look_of(browser, line, slot, placement.tone);
		int x = placed->x + placement.pad_left;

		canvas_put(canvas, y, x, strbuf_span(&cell), look);
		if (line && slot->kind >= SLOT_KEY)
			search_highlight(&browser->search, view_name(line->row, slot),
					 strbuf_span(&cell), canvas, y, x);
	}
	strbuf_release(&cell);
}

static int height_of(struct step *step, size_t index)
{
	strlist below = { 0 };

	view_render_below(&step->view, &view_lines(&step->view)->at[index], &below);

	int height = 1 + (int)below.nr;

	strlist_release(&below);
	return height;
}

/* Draws as much of it as lies above `bottom`, and returns the y after it. */
static int draw_row(struct browser *browser, const struct placing *placing, const struct line *line,
		    int y, int bottom, struct canvas *canvas)
{
	struct step *step = browser_step(browser);
	bool selected = line == step_line(step);
	strlist below = { 0 };

	view_render_below(&step->view, line, &below);
	bottom = MIN(bottom, y + 1 + (int)below.nr);
	for (int row = y; selected && row < bottom; row++)
		canvas_fill(canvas, row, 0, canvas->width, " ", LOOK_SELECTED);
	if (line->unfolded || view_can_unfold(&step->view, line->row))
		canvas_put(canvas, y, 0, span_of(line->unfolded ? "-" : "+"),
			   selected ? LOOK_SELECTED : TONE_DIM);
	draw_line(browser, placing, line, y, canvas);
	array_for_each(text, &below)
		if (++y < bottom)
			canvas_put(canvas, y, 0, span_of(*text),
				   selected ? LOOK_SELECTED : TONE_PLAIN);
	strlist_release(&below);
	return bottom;
}

/* How many lines fit in `rows` of the screen, if `last` is the last of them. At least one. */
static int lines_ending_at(struct step *step, size_t last, int rows)
{
	int count = 0;

	while ((size_t)count <= last && (rows -= height_of(step, last - (size_t)count)) >= 0)
		count++;
	return MAX(count, 1);
}

/* Keeps the selected line in sight, and the screen full. */
static void scroll_to_cursor(struct step *step, int rows)
{
	size_t nr_lines = view_lines(&step->view)->nr;

	if (!nr_lines) {
		step->first_line = 0;
		return;
	}

	size_t highest = step->cursor + 1 - (size_t)lines_ending_at(step, step->cursor, rows);
	size_t lowest =
		MIN(step->cursor, nr_lines - (size_t)lines_ending_at(step, nr_lines - 1, rows));

	step->first_line = MAX(MIN(step->first_line, lowest), highest);
}

/* The line at a row of the screen, counted from the first under the titles. It may be past the end.
 */
static size_t line_at(struct step *step, int row)
{
	size_t index = step->first_line;

	while (index < view_lines(&step->view)->nr && (row -= height_of(step, index)) >= 0)
		index++;
	return index;
}

static void draw(struct browser *browser, struct canvas *canvas)
{
	const struct pane *pane = browser_pane(browser, &table_pane);
	struct step *step = browser_step(browser);
	const line_list *lines = view_lines(&step->view);
	struct placing placing = place_slots(browser);
	int y = pane->y, bottom = y + pane->rows;

	step->has_more_columns = placing.more_left || placing.more_right;
	draw_line(browser, &placing, NULL, y, canvas);
	if (placing.more_left)
		canvas_put(canvas, y, 0, span_of("<"), LOOK_TITLE);
	if (placing.more_right)
		canvas_put(canvas, y, placing.edge, span_of(">"), LOOK_TITLE);

	scroll_to_cursor(step, bottom - ++y);
	for (size_t i = step->first_line; i < lines->nr && y < bottom; i++)
		y = draw_row(browser, &placing, &lines->at[i], y, bottom, canvas);
	if (!lines->nr)
		canvas_put(canvas, y, COLUMN_GAP, span_of(NO_ROWS), TONE_DIM);
	array_release(&placing.slots);
}

static void move(struct browser *browser)
{
	struct step *step = browser_step(browser);
	size_t nr_lines = view_lines(&step->view)->nr;
	int height = nr_lines ? height_of(step, step->cursor) : 1;
	int rows = MAX((browser_pane(browser, &table_pane)->rows - 1) / height, 1),
	    key = browser->press.key;
	bool by_row = key == K_UP || key == K_DOWN || key == 'k' || key == 'j';

	step->cursor = moved_by_key(step->cursor, nr_lines, rows, key);
	if (!by_row)
		step->first_line = moved_by_key(step->first_line, nr_lines, rows, key);
}

static void scroll_sideways(struct browser *browser)
{
	struct step *step = browser_step(browser);

	if (browser->press.key == K_RIGHT || browser->press.key == 'l')
		step->first_column++;
	else if (step->first_column)
		step->first_column--;
}

static void click(struct browser *browser)
{
	struct step *step = browser_step(browser);
	const struct pane *pane = browser_pane(browser, &table_pane);
	struct placing placing = place_slots(browser);
	int row = browser->press.y - pane->y - 1;
	size_t clicked = line_at(step, row);
	const struct column *title = NULL;

	array_for_each(placed, &placing.slots)
		if (row == -1 && browser->press.x >= placed->x - COLUMN_GAP)
			title = placed->slot->column;
	array_release(&placing.slots);

	if (title)
		ask_order(browser, title);
	if (row < 0 || row >= pane->rows - 1 || clicked >= view_lines(&step->view)->nr)
		return;
	if (clicked == step->cursor)
		drill_in(browser);
	else
		step->cursor = clicked;
}

static void show_sides(struct browser *browser)
{
	headline_list lines = { 0 };

	about_sides(browser_view(browser), &lines);
	page_open(&browser->overlay, "Sides and warnings", lines, browser->width);
}

static void save(struct browser *browser)
{
	const struct tui_host *host = browser->host;
	struct strbuf path = { 0 };
	struct error err;

	if (host->save(host->context, browser_view(browser), &browser_step(browser)->focus, &path,
		       &err) < 0)
		browser_say(browser, "%s", err.message);
	else
		browser_say(browser, "Saved as %s", strbuf_str(&path));
	strbuf_release(&path);
}

static void status(const struct browser *browser, struct strbuf *out)
{
	const struct step *step = browser_step(browser);
	size_t nr_lines = view_lines(&step->view)->nr;

	strbuf_addf(out, "row %zu of %zu  ", MIN(step->cursor + 1, nr_lines), nr_lines);
	if (*step->focus.times)
		strbuf_addf(out, "time %s s  ", step->focus.times);
	about_options(&step->view, out);
	if (step->has_more_columns)
		strbuf_addstr(out, "  (Left, Right: more columns)");
}

static void hints(const struct browser *browser, struct strbuf *out)
{
	const char *enter = drill_hint(browser);

	if (enter)
		strbuf_addf(out, "Enter %s  ", enter);
	if (browser->steps.nr > 1)
		strbuf_addstr(out, "Esc back  ");
}

static struct pane_cursor cursor(const struct browser *browser)
{
	struct step *step = browser_step(browser);
	const struct line *line = step_line(step);

	return (struct pane_cursor){ &step->cursor, view_lines(&step->view)->nr,
				     line ? line->row : NULL, step->options.scope };
}

static bool matches(const struct browser *browser, size_t item, struct regex *pattern)
{
	const struct view *view = browser_view(browser);

	return view_matches(view, view_lines(view)->at[item].row, pattern);
}

/* clang-format off */
static const struct binding general_keys[] = {
	{ { 'i' }, "i", ANYWHERE, show_sides, "the sides' metadata, and the warnings" },
	{ { 'P' }, "P", ANYWHERE, save, "save the table, with the command that reproduces it" },
	{ { 0 } },
};

static const struct binding move_keys[] = {
	{ { K_UP, K_DOWN, 'k', 'j' }, "Up Down k j", IN_FRONT, move, "by row" },
	{ { K_PAGE_UP, K_PAGE_DOWN, 'b', ' ' }, "PgUp PgDn b Space", IN_FRONT, move, "by page" },
	{ { K_HOME, K_END, 'g', 'G' }, "Home End g G", IN_FRONT, move, "to the first or last row" },
	{ { K_LEFT, K_RIGHT, 'h', 'l' }, "Left Right h l", IN_FRONT, scroll_sideways, "scroll the columns" },
	{ { K_WHEEL_UP, K_WHEEL_DOWN }, "wheel", IN_FRONT, move, "by three rows" },
	{ { K_CLICK }, "click", IN_FRONT, click, "select a row, open the selected one, or sort by a title" },
	{ { 0 } },
};

static const struct binding filter_keys[] = {
	{ { '&' }, "&", IN_FRONT, search_start_filter, "show only the rows that match" },
	{ { 0 } },
};
/* clang-format on */

const struct pane_type table_pane = {
	.keys = { [KEYS_GENERAL] = general_keys,
		  [KEYS_MOVE] = move_keys,
		  [KEYS_DRILL] = drill_keys,
		  [KEYS_SEARCH] = filter_keys,
		  [KEYS_QUESTION] = ask_keys },
	.starts_open = true,
	.draw = draw,
	.status = status,
	.hints = hints,
	.cursor = cursor,
	.matches = matches,
	.reveal = fold_reveal,
};
