/* The details of what is selected in the pane in front, under a rule. They scroll if need be. */
#include "ui/report/detail.h"
#include "ui/tui/browser.h"
#include "ui/tui/scroll.h"

enum {
	TOPIC_WIDTH = 18,
	WIDEST_PLOT = 100,
};

extern const struct pane_type detail_pane;

struct details {
	headline_list lines; /* as last measured */
	size_t first_line;   /* stays as the selection moves, to follow one figure down the rows */
};

static int measure(struct browser *browser)
{
	struct details *details = browser_pane(browser, &detail_pane)->state;
	int plot_width = MIN(browser->width - TOPIC_WIDTH, WIDEST_PLOT);
	struct pane_cursor cursor = browser_cursor(browser);

	headline_list_release(&details->lines);
	if (!cursor.row)
		return 0;
	detail_lines(browser_view(browser), cursor.row, cursor.scope, plot_width, &details->lines);
	headline_wrap(&details->lines, browser->width);
	return (int)details->lines.nr + 1;
}

static void draw(struct browser *browser, struct canvas *canvas)
{
	const struct pane *pane = browser_pane(browser, &detail_pane);
	struct details *details = pane->state;
	size_t rows = (size_t)pane->rows - 1, nr_lines = details->lines.nr;
	struct strbuf note = { 0 };

	details->first_line = MIN(details->first_line, nr_lines - rows);
	if (!rows)
		strbuf_addstr(&note, " a taller window shows more ");
	else if (rows < nr_lines)
		strbuf_addf(&note, " lines %zu-%zu of %zu; J and K scroll ",
			    details->first_line + 1, details->first_line + rows, nr_lines);
	canvas_fill(canvas, pane->y, 0, canvas->width,
		    glyph(&browser_step(browser)->options.style, "─", "-"), TONE_DIM);
	canvas_put(canvas, pane->y, 2, strbuf_span(&note), TONE_DIM);
	canvas_put_lines(canvas, pane->y + 1, &details->lines, details->first_line, (int)rows);
	strbuf_release(&note);
}

static void toggle(struct browser *browser)
{
	if (browser_pane(browser, &detail_pane)->opened)
		browser_close(browser, &detail_pane);
	else
		browser_open(browser, &detail_pane);
}

static void scroll(struct browser *browser)
{
	const struct pane *pane = browser_pane(browser, &detail_pane);
	struct details *details = pane->state;
	int key = browser->press.key;

	if (pane->opened)
		details->first_line =
			scrolled_by_key(details->first_line, details->lines.nr, pane->rows - 1,
					key == 'J'   ? K_DOWN
					: key == 'K' ? K_UP
						     : key);
	else
		browser_say(browser, "The details are closed; v opens them");
}

static void close_details(void *state)
{
	struct details *details = state;

	headline_list_release(&details->lines);
	details->first_line = 0;
}

/* clang-format off */
static const struct binding keys[] = {
	{ { 'v' }, "v", ANYWHERE, toggle, "details of the selection", "details" },
	{ { 'J', 'K' }, "J K", ANYWHERE, scroll, "scroll the details down or up" },
	{ { K_WHEEL_UP, K_WHEEL_DOWN }, "wheel", UNDER_MOUSE, scroll, "over the details, scroll them" },
	{ { 0 } },
};
/* clang-format on */

const struct pane_type detail_pane = {
	.keys = { [KEYS_GENERAL] = keys },
	.state_size = sizeof(struct details),
	.draw = draw,
	.measure = measure,
	.close = close_details,
};
