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
#include "util/base/text.h"

extern const struct pane_type table_pane;

struct placed_slot {
	const struct slot *slot;
	int x, width; /* narrower than the slot only if nothing else would fit */
};

struct placing {
	ARRAY(struct placed_slot) slots;
	bool more_left, more_right;
	int edge; /* the x after the columns that scroll */
};

/* The first slot of those that stay in sight: all the names or, on a narrow screen, the last. */
static size_t first_fixed(const slot_list *slots, int width, int *fixed_width)
{
	size_t first = slots->nr - 1;

	*fixed_width = COLUMN_GAP + slots->at[first].width;
	while (first && slots->at[first - 1].is_name &&
	       *fixed_width + COLUMN_GAP + slots->at[first - 1].width <= width * 2 / 3)
		*fixed_width += COLUMN_GAP + slots->at[--first].width;
	return first;
}

static struct placing place_slots(struct browser *browser)
{
	struct step *step = browser_step(browser);
	const slot_list *slots = step_layout(step, browser->width);
	int fixed_width, all = 0, x = 0;
	size_t fixed = first_fixed(slots, browser->width, &fixed_width), next;
	int room = browser->width - fixed_width;
	struct placing placing = { 0 };

	/* Scroll no further than shows the last column. */
	for (next = fixed; next && all + COLUMN_GAP + slots->at[next - 1].width <= room; next--)
		all += COLUMN_GAP + slots->at[next - 1].width;
	step->first_column = MIN(step->first_column, next == fixed && fixed ? fixed - 1 : next);

	for (next = step->first_column; next < fixed && room > COLUMN_GAP; next++) {
		const struct slot *slot = &slots->at[next];
		int width = MIN(slot->width, room - COLUMN_GAP);

		if (x + COLUMN_GAP + width > room)
			break;
		array_push(&placing.slots, (struct placed_slot){ slot, x + COLUMN_GAP, width });
		x += COLUMN_GAP + width;
	}
	placing.more_left = step->first_column > 0;
	placing.more_right = next < fixed;
	placing.edge = x;
	for (const struct slot *slot = &slots->at[fixed]; slot <= &array_last(slots); slot++) {
		array_push(&placing.slots,
			   (struct placed_slot){ slot, x + COLUMN_GAP, slot->width });
		x += COLUMN_GAP + slot->width;
	}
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
		int x = placed->x + MAX(placement.pad_left - (slot->width - placed->width), 0);

		if (text_width(strbuf_span(&cell)) > placed->width) {
			strbuf_truncate(&cell,
					text_head(strbuf_span(&cell), placed->width - 1).len);
			strbuf_addstr(&cell, ellipsis(&step->options.style));
		}
		canvas_put(canvas, y, x, strbuf_span(&cell), look);
		if (line && slot->is_name)
			search_highlight(&browser->search, view_name(line->row, slot),
					 strbuf_span(&cell), canvas, y, x);
	}
	strbuf_release(&cell);
}

static void draw_row(struct browser *browser, const struct placing *placing,
		     const struct line *line, int y, struct canvas *canvas)
{
	struct step *step = browser_step(browser);
	int look = line == step_line(step) ? LOOK_SELECTED : TONE_DIM;

	if (look == LOOK_SELECTED)
		canvas_fill(canvas, y, 0, canvas->width, " ", look);
	if (line->unfolded || view_can_unfold(&step->view, line->row))
		canvas_put(canvas, y, 0, span_of(line->unfolded ? "-" : "+"), look);
	draw_line(browser, placing, line, y, canvas);
}

static void draw(struct browser *browser, struct canvas *canvas)
{
	const struct pane *pane = browser_pane(browser, &table_pane);
	struct step *step = browser_step(browser);
	const line_list *lines = view_lines(&step->view);
	struct placing placing = place_slots(browser);
	int rows = pane->rows - 1, y = pane->y;

	step->has_more_columns = placing.more_left || placing.more_right;
	draw_line(browser, &placing, NULL, y, canvas);
	if (placing.more_left)
		canvas_put(canvas, y, 0, span_of("<"), LOOK_TITLE);
	if (placing.more_right)
		canvas_put(canvas, y, placing.edge, span_of(">"), LOOK_TITLE);

	step->first_line = scrolled_to(step->first_line, step->cursor, lines->nr, rows);
	for (size_t i = step->first_line; i < lines->nr && rows-- > 0; i++)
		draw_row(browser, &placing, &lines->at[i], ++y, canvas);
	if (!lines->nr)
		canvas_put(canvas, y + 1, COLUMN_GAP, span_of(NO_ROWS), TONE_DIM);
	array_release(&placing.slots);
}

static void move(struct browser *browser)
{
	struct step *step = browser_step(browser);
	size_t nr_lines = view_lines(&step->view)->nr;
	int rows = MAX(browser_pane(browser, &table_pane)->rows - 1, 1), key = browser->press.key;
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
	size_t clicked = step->first_line + (size_t)row;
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

	if (host->save(host->context, browser_view(browser), &path, &err) < 0)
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
