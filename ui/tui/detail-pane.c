#include "ui/tui/detail-pane.h"

#include "ui/report/detail.h"
#include "ui/tui/actions.h"
#include "ui/tui/browser.h"
#include "ui/tui/scroll.h"

enum {
	TOPIC_WIDTH = 18,
	WIDEST_PLOT = 100,
};

headline_list detail_pane_lines(struct browser *browser)
{
	struct step *step = browser_step(browser);
	int plot_width = MIN(browser->width - TOPIC_WIDTH, WIDEST_PLOT);
	headline_list lines = { 0 };

	if (!browser->detail.open)
		return lines;
	if (browser->flame.open)
		detail_lines(&step->view, flame_pane_frame(&browser->flame)->row,
			     flame_scope(&browser->flame.options), plot_width, &lines);
	else if (step_line(step))
		detail_lines(&step->view, step_line(step)->row, step->options.scope, plot_width,
			     &lines);
	headline_wrap(&lines, browser->width);
	return lines;
}

void detail_toggle(struct browser *browser, struct key_press press)
{
	(void)press;
	browser->detail = (struct detail_pane){ .open = !browser->detail.open };
}

void detail_scroll(struct browser *browser, struct key_press press)
{
	struct detail_pane *pane = &browser->detail;
	int key = press.key == 'J' ? K_DOWN : press.key == 'K' ? K_UP : press.key;

	if (!pane->open) {
		browser_say(browser, "The details are closed; v opens them");
		return;
	}
	headline_list lines = detail_pane_lines(browser);

	pane->first_line = scrolled_by_key(pane->first_line, lines.nr,
					   browser_regions(browser).detail_rows - 1, key);
	headline_list_release(&lines);
}

void detail_pane_draw(struct browser *browser, const headline_list *lines,
		      const struct regions *regions, struct canvas *canvas)
{
	struct detail_pane *pane = &browser->detail;
	size_t rows = (size_t)regions->detail_rows - 1;
	struct strbuf note = { 0 };

	pane->first_line = MIN(pane->first_line, lines->nr - rows);
	if (!rows)
		strbuf_addstr(&note, " a taller window shows more ");
	else if (rows < lines->nr)
		strbuf_addf(&note, " lines %zu-%zu of %zu; J and K scroll ", pane->first_line + 1,
			    pane->first_line + rows, lines->nr);
	canvas_fill(canvas, regions->detail_y, 0, canvas->width,
		    glyph(&browser_step(browser)->options.style, "─", "-"), TONE_DIM);
	canvas_put(canvas, regions->detail_y, 2, strbuf_span(&note), TONE_DIM);
	canvas_put_lines(canvas, regions->detail_y + 1, lines, pane->first_line, (int)rows);
	strbuf_release(&note);
}
