#include "ui/tui/screen.h"

#include "ui/tui/keymap.h"
#include "util/base/text.h"

enum {
	LEAST_FRONT_ROWS = 3,
	SHORT_MENU_ROWS = 4,
	PROMPT_GAP = 3,
};

/* Most of the screen is left to the pane that the menu is about. */
static int menu_rows(const struct overlay *menu, int free_rows)
{
	int most = MAX(free_rows * 2 / 5, MIN(SHORT_MENU_ROWS, free_rows - LEAST_FRONT_ROWS));

	if (menu->kind != OVERLAY_MENU || !free_rows)
		return 0;
	return MIN((int)menu->lines.nr + 1, MAX(most, 1));
}

/*
 * On a short screen the docked panes give way to the one in front, and the header to both. A menu
 * takes the place of the docked panes.
 */
static void place_panes(struct browser *browser, int free_rows)
{
	struct pane *front = browser_front(browser);
	int bottom = free_rows, spare = MAX(free_rows - LEAST_FRONT_ROWS, 0);
	bool has_menu = browser->overlay.kind == OVERLAY_MENU;

	array_for_each(pane, &browser->panes) {
		bool is_docked = pane->opened && pane->type->measure && !has_menu;
		int wanted = is_docked ? pane->type->measure(browser) : 0;

		pane->rows = MIN(wanted, spare);
		spare -= pane->rows;
		bottom -= pane->rows;
		pane->y = bottom;
	}
	front->y = MIN((int)browser_step(browser)->header.nr, MIN(spare, free_rows / 2));
	front->rows = bottom - front->y;
}

static void draw_panes(struct browser *browser, struct canvas *canvas, int free_rows)
{
	const struct pane *front = browser_front(browser);

	step_layout(browser_step(browser), browser->width);
	place_panes(browser, free_rows);
	canvas_put_lines(canvas, 0, &browser_step(browser)->header, 0, front->y);
	if (front->rows)
		front->type->draw(browser, canvas);
	array_for_each(pane, &browser->panes)
		if (pane != front && pane->rows)
			pane->type->draw(browser, canvas);
}

/* As many phrases as fit. If not even the first does, as many of its words. */
static struct span whole_phrases(struct span text, int width)
{
	if (width < 2)
		return span_of("");
	struct span rest = text, line = text_wrap(&rest, width);

	return line.len < text.len && text.at[line.len] != ' ' ? span_of("") : line;
}

void screen_draw_status(struct canvas *canvas, struct span text)
{
	canvas_fill(canvas, canvas->height - 2, 0, canvas->width, " ", LOOK_SELECTED);
	canvas_put(canvas, canvas->height - 2, 0, whole_phrases(text, canvas->width),
		   LOOK_SELECTED);
}

/* What is being typed matters most, then the title, and then the message. */
static void draw_prompt(const struct browser *browser, struct canvas *canvas)
{
	struct span title = span_of(browser->overlay.title);
	struct strbuf input = { 0 };
	int x = 0, y = canvas->height - 2;

	text_escape(&input, strbuf_span(&browser->overlay.input));
	strbuf_addch(&input, '_');
	canvas_fill(canvas, y, 0, canvas->width, " ", LOOK_SELECTED);
	if (text_width(title) + text_width(strbuf_span(&input)) <= canvas->width)
		x = canvas_put(canvas, y, 0, title, LOOK_SELECTED);
	x = canvas_put(canvas, y, x, text_tail(strbuf_span(&input), canvas->width), LOOK_SELECTED);
	x += PROMPT_GAP;
	canvas_put(canvas, y, x, whole_phrases(strbuf_span(&browser->message), canvas->width - x),
		   LOOK_SELECTED);
	strbuf_release(&input);
}

/* Wraps a text into the rows just above `bottom`. Returns the first of them. */
static int draw_message(struct canvas *canvas, int bottom, struct span text, int look)
{
	int width = MAX(canvas->width, 2), top = bottom;

	for (struct span rest = text; rest.len && top > 0; top--)
		text_wrap(&rest, width);
	for (int y = top; y < bottom; y++) {
		canvas_fill(canvas, y, 0, canvas->width, " ", look);
		canvas_put(canvas, y, 0, text_wrap(&text, width), look);
	}
	return top;
}

static void draw_pane_status(const struct browser *browser, struct canvas *canvas)
{
	struct strbuf raw = { 0 }, text = { 0 };

	browser_front(browser)->type->status(browser, &raw);
	text_escape(&text, strbuf_span(&raw));
	screen_draw_status(canvas, strbuf_span(&text));
	strbuf_release(&raw);
	strbuf_release(&text);
}

/* Returns how many rows are left above it. */
static int draw_status(const struct browser *browser, struct canvas *canvas)
{
	int top = canvas->height - 2;

	if (browser->overlay.kind == OVERLAY_PROMPT)
		draw_prompt(browser, canvas);
	else if (browser->message.len)
		top = draw_message(canvas, top + 1, strbuf_span(&browser->message), LOOK_SELECTED);
	else
		draw_pane_status(browser, canvas);
	if (!browser->overlay.kind)
		top = draw_message(canvas, top, strbuf_span(&browser->failure), TONE_WORSE);
	return MAX(top, 0);
}

static void draw_hints(const struct browser *browser, struct canvas *canvas)
{
	struct strbuf hints = { 0 };

	if (browser->overlay.kind)
		strbuf_addstr(&hints, browser->overlay.hints);
	else
		keymap_hints(browser, &hints);

	/* The last cell of the screen stays empty, since writing there may scroll it. */
	canvas_put(canvas, canvas->height - 1, 0,
		   whole_phrases(strbuf_span(&hints), canvas->width - 1), TONE_PLAIN);
	strbuf_release(&hints);
}

void screen_draw(struct browser *browser, struct canvas *canvas)
{
	struct overlay *overlay = &browser->overlay;

	canvas_clear(canvas, browser->width, browser->height);
	/* The status says where the panes have scrolled to, so at first it is only measured. */
	int free_rows = draw_status(browser, canvas);
	int rows = overlay->kind == OVERLAY_PAGE ? free_rows : menu_rows(overlay, free_rows);

	canvas_clear(canvas, browser->width, browser->height);
	if (overlay->kind != OVERLAY_PAGE)
		draw_panes(browser, canvas, free_rows - rows);
	if (rows)
		overlay_draw(overlay, canvas, free_rows - rows, rows,
			     &browser_step(browser)->options.style);
	draw_status(browser, canvas);
	draw_hints(browser, canvas);
}
