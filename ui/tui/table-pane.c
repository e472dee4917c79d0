#include "ui/tui/table-pane.h"

#include "ui/tui/actions.h"
#include "ui/tui/order.h"
#include "ui/tui/scroll.h"
#include "util/base/text.h"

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
		return column_orders(&step->view, slot->column) ? LOOK_SORTED : LOOK_TITLE;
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
			search_highlight(&browser->search, line->row->key[slot->column->field],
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
	if (line->unfolded ||
	    outline_can_unfold(&step->view.outline, line->row, step_relation(step)))
		canvas_put(canvas, y, 0, span_of(line->unfolded ? "-" : "+"), look);
	draw_line(browser, placing, line, y, canvas);
}

void table_pane_draw(struct browser *browser, const struct regions *regions, struct canvas *canvas)
{
	struct step *step = browser_step(browser);
	const line_list *lines = view_lines(&step->view);
	struct placing placing = place_slots(browser);
	int rows = regions->body_rows - 1, y = regions->body_y;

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

void table_move(struct browser *browser, struct key_press press)
{
	struct step *step = browser_step(browser);
	size_t nr_lines = view_lines(&step->view)->nr;
	int rows = MAX(browser_regions(browser).body_rows - 1, 1);
	bool by_row =
		press.key == K_UP || press.key == K_DOWN || press.key == 'k' || press.key == 'j';

	step->cursor = moved_by_key(step->cursor, nr_lines, rows, press.key);
	if (!by_row)
		step->first_line = moved_by_key(step->first_line, nr_lines, rows, press.key);
}

void table_scroll_sideways(struct browser *browser, struct key_press press)
{
	struct step *step = browser_step(browser);

	if (press.key == K_RIGHT || press.key == 'l')
		step->first_column++;
	else if (step->first_column)
		step->first_column--;
}

void table_click(struct browser *browser, struct key_press press)
{
	struct step *step = browser_step(browser);
	struct regions regions = browser_regions(browser);
	struct placing placing = place_slots(browser);
	int row = press.y - regions.body_y - 1;
	size_t clicked = step->first_line + (size_t)row;
	const struct column *title = NULL;

	array_for_each(placed, &placing.slots)
		if (row == -1 && press.x >= placed->x - COLUMN_GAP)
			title = placed->slot->column;
	array_release(&placing.slots);

	if (title && column_orders(&step->view, title))
		order_reverse(browser, press);
	else if (title)
		order_by_column(browser, title);
	if (row < 0 || row >= regions.body_rows - 1 || clicked >= view_lines(&step->view)->nr)
		return;
	if (clicked == step->cursor)
		drill_in(browser, press);
	else
		step->cursor = clicked;
}
