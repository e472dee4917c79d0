/* A plot of the selected row over a series. It takes no room for a row that has no track. */
#include "ui/column/series/trend.h"
#include "ui/tui/browser.h"
#include "util/base/text.h"

enum {
	PLOT_LINES = 8,
	FRAME_LINES = 2, /* the title and the axis */
	MARGIN = 11,
	WIDEST_BAR = 4,
};

extern const struct pane_type series_pane;

static int measure(struct browser *browser)
{
	const struct row *row = browser_cursor(browser).row;

	return row && row_shift(row) ? MIN(PLOT_LINES + FRAME_LINES, browser->height / 2) : 0;
}

static int put_raw(struct canvas *canvas, int y, int x, const char *raw, bool ends_there)
{
	struct strbuf text = { 0 };

	text_escape(&text, span_of(raw));
	if (ends_there)
		x = MAX(x - text_width(strbuf_span(&text)), 0);
	x = canvas_put(canvas, y, x, strbuf_span(&text), TONE_DIM);
	strbuf_release(&text);
	return x;
}

static void put_value(struct canvas *canvas, int y, const struct row *row, double value)
{
	struct strbuf text = { 0 };

	unit_format(&text, unit_named(row_metric(row)->unit), value, false, &(struct style){ 0 });
	put_raw(canvas, y, MARGIN - 1, strbuf_str(&text), true);
	strbuf_release(&text);
}

static void draw_title(struct canvas *canvas, int y, const struct row *row,
		       const struct style *style)
{
	const struct history *history = row->table->history;
	const struct shift *shift = row_shift(row);
	struct strbuf title = { 0 };

	strbuf_addch(&title, ' ');
	track_describe(history, shift->track, &title);
	if (shift->kind == SHIFT_STEP)
		strbuf_addf(&title, ": Enter compares before and after %s ",
			    history_point_name(history, shift->points.at));
	else
		strbuf_addstr(&title, ": Enter compares the two halves ");
	canvas_fill(canvas, y, 0, canvas->width, glyph(style, "─", "-"), TONE_DIM);
	put_raw(canvas, y, 2, title.at, false);
	strbuf_release(&title);
}

static void draw(struct browser *browser, struct canvas *canvas)
{
	const struct pane *pane = browser_pane(browser, &series_pane);
	const struct style *style = &browser_step(browser)->options.style;
	const struct row *row = browser_cursor(browser).row;
	const struct history *history = row->table->history;
	const struct track *track = row_shift(row)->track;
	int nr_lines = pane->rows - FRAME_LINES, axis = pane->y + pane->rows - 1, right = 0;
	size_t room = (size_t)MAX(canvas->width - MARGIN - (int)track->steps.nr, 1);
	size_t nr = history_length(history);
	size_t nr_bars = nr > room ? room : nr * MIN(room / nr, WIDEST_BAR);
	struct strbuf bars = { 0 };
	double low, high;

	draw_title(canvas, pane->y, row, style);
	if (nr_lines < 1)
		return;
	for (int line = 0; line < nr_lines; line++) {
		strbuf_reset(&bars);
		add_track_bars(&bars, track, nr, nr_bars, line, nr_lines, style);
		right = canvas_put(canvas, axis - 1 - line, MARGIN, strbuf_span(&bars), TONE_PLAIN);
	}
	track_scale(track, nr, &low, &high);
	put_value(canvas, pane->y + 1, row, high);
	if (nr_lines > 1)
		put_value(canvas, axis - 1, row, low);

	const char *last = history_point_name(history, nr - 1);
	int left = put_raw(canvas, axis, MARGIN, history_point_name(history, 0), false);

	put_raw(canvas, axis, MAX(right, left + 2 + text_width(span_of(last))), last, true);
	strbuf_release(&bars);
}

const struct pane_type series_pane = {
	.starts_open = true,
	.draw = draw,
	.measure = measure,
};
