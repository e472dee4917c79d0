#include "ui/tui/screen.h"

#include "ui/tui/keymap.h"
#include "util/base/text.h"

enum {
	FOOTER_ROWS = 2,
	LEAST_FRONT_ROWS = 3,
};

/* On a short screen the docked panes give way to the one in front, and the header to both. */
static void place_panes(struct browser *browser)
{
	struct pane *front = browser_front(browser);
	int free_rows = MAX(browser->height - FOOTER_ROWS, 0), bottom = free_rows;
	int spare = MAX(free_rows - LEAST_FRONT_ROWS, 0);

	array_for_each(pane, &browser->panes) {
		int wanted = pane->opened && pane->type->measure ? pane->type->measure(browser) : 0;

		pane->rows = MIN(wanted, spare);
		spare -= pane->rows;
		bottom -= pane->rows;
		pane->y = bottom;
	}
	front->y = MIN((int)browser_step(browser)->header.nr, MIN(spare, free_rows / 2));
	front->rows = bottom - front->y;
}

static void draw_panes(struct browser *browser, struct canvas *canvas)
{
	const struct pane *front = browser_front(browser);

	step_layout(browser_step(browser), browser->width);
	place_panes(browser);
	canvas_put_lines(canvas, 0, &browser_step(browser)->header, 0, front->y);
	front->type->draw(browser, canvas);
	array_for_each(pane, &browser->panes)
		if (pane != front && pane->rows)
			pane->type->draw(browser, canvas);
}

static void draw_status(const struct browser *browser, struct canvas *canvas)
{
	const struct overlay *overlay = &browser->overlay;
	struct strbuf raw = { 0 }, text = { 0 };
	int y = canvas->height - FOOTER_ROWS;

	if (overlay->kind == OVERLAY_PROMPT)
		strbuf_addf(&raw, "%s%s_   ", overlay->title, strbuf_str(&overlay->input));
	else if (!browser->message.len)
		browser_front(browser)->type->status(browser, &raw);
	text_escape(&text, strbuf_span(&raw));
	strbuf_add(&text, strbuf_span(&browser->message));

	canvas_fill(canvas, y, 0, canvas->width, " ", LOOK_SELECTED);
	canvas_put(canvas, y, 0,
		   overlay->kind == OVERLAY_PROMPT ? text_tail(strbuf_span(&text), canvas->width)
						   : strbuf_span(&text),
		   LOOK_SELECTED);
	strbuf_release(&raw);
	strbuf_release(&text);
}

static void draw_hints(const struct browser *browser, struct canvas *canvas)
{
	struct strbuf hints = { 0 };

	if (browser->overlay.kind)
		strbuf_addstr(&hints, browser->overlay.hints);
	else
		keymap_hints(browser, &hints);
	struct span rest = strbuf_span(&hints);

	/* The last cell of the screen stays empty, since writing there may scroll it. */
	canvas_put(canvas, canvas->height - 1, 0, text_wrap(&rest, MAX(canvas->width - 1, 2)),
		   TONE_PLAIN);
	strbuf_release(&hints);
}

void screen_draw(struct browser *browser, struct canvas *canvas)
{
	canvas_clear(canvas, browser->width, browser->height);
	if (browser->overlay.kind == OVERLAY_MENU || browser->overlay.kind == OVERLAY_PAGE)
		overlay_draw(&browser->overlay, canvas);
	else
		draw_panes(browser, canvas);
	draw_status(browser, canvas);
	draw_hints(browser, canvas);
}
