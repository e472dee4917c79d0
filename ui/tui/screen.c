/* Divides the screen among the panes, and draws the status and the hints below them. */
#include "ui/tui/browser.h"

#include "ui/tui/keymap.h"
#include "ui/tui/table-pane.h"
#include "util/base/text.h"

enum {
	FOOTER_ROWS = 2,
	LEAST_BODY_ROWS = 3,
};

/* On a short screen the details give way to the table, and the header to both. */
static struct regions divide(const struct browser *browser, size_t nr_details)
{
	int free_rows = MAX(browser->height - FOOTER_ROWS, 0);
	int spare = MAX(free_rows - LEAST_BODY_ROWS, 0);
	struct regions regions = { .detail_rows =
					   nr_details ? MIN((int)nr_details + 1, spare) : 0 };

	regions.header_rows = MIN((int)browser_step(browser)->header.nr,
				  MIN(spare - regions.detail_rows, free_rows / 2));
	regions.body_y = regions.header_rows;
	regions.body_rows = free_rows - regions.header_rows - regions.detail_rows;
	regions.detail_y = regions.body_y + regions.body_rows;
	return regions;
}

struct regions browser_regions(struct browser *browser)
{
	headline_list details = detail_pane_lines(browser);
	struct regions regions = divide(browser, details.nr);

	headline_list_release(&details);
	return regions;
}

static void describe_table(const struct step *step, struct strbuf *out)
{
	const struct view_options *options = &step->options;
	const struct column *order = step->view.outline.order.at;
	size_t nr_lines = view_lines(&step->view)->nr;

	strbuf_addf(out, "row %zu of %zu  %s", MIN(step->cursor + 1, nr_lines), nr_lines,
		    step->table->metric.name);
	if (step->table->calls)
		strbuf_addf(out, ", %s, %s", options->scope == SCOPE_SELF ? "self" : "inclusive",
			    relation_name(step_relation(step)));
	if (order)
		strbuf_addf(out, "  by %s%s",
			    order->type == &column_key
				    ? step->table->keys->layout.fields[order->field].name
				    : order->type->name,
			    options->reverse ? ", reversed" : "");
	if (options->only)
		strbuf_addf(out, "  only %s", row_filter_name(options->only));
	if (options->pattern)
		strbuf_addstr(out, "  filtered");
	if (step->has_more_columns)
		strbuf_addstr(out, "  (Left, Right: more columns)");
}

static void describe_frame(const struct browser *browser, struct strbuf *out)
{
	const struct flame_pane *pane = &browser->flame;
	const struct step *step = browser_step(browser);

	headline_row_change(&step->view, flame_pane_frame(pane)->row, flame_scope(&pane->options),
			    out);
	strbuf_addf(out, "  %s  [%s widths%s", flame_frame_name(flame_pane_frame(pane)),
		    pane->options.base_widths ? "baseline" : "variant",
		    pane->options.inverted ? ", inverted" : "");
	if (pane->scale)
		strbuf_addf(out, ", %dx", 1 << pane->scale);
	strbuf_addch(out, ']');
}

static void draw_status(const struct browser *browser, struct canvas *canvas)
{
	const struct overlay *overlay = &browser->overlay;
	struct strbuf raw = { 0 }, text = { 0 };
	int y = canvas->height - FOOTER_ROWS;

	if (overlay->kind == OVERLAY_PROMPT)
		strbuf_addf(&raw, "%s%s_   ", overlay->title, strbuf_str(&overlay->input));
	else if (browser->flame.open && !browser->message.len)
		describe_frame(browser, &raw);
	else if (!browser->message.len)
		describe_table(browser_step(browser), &raw);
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

static void draw_hints(struct browser *browser, struct canvas *canvas)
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

static void draw_panes(struct browser *browser, struct canvas *canvas)
{
	const struct step *step = browser_step(browser);
	headline_list details = detail_pane_lines(browser);
	struct regions regions = divide(browser, details.nr);

	canvas_put_lines(canvas, 0, &step->header, 0, regions.header_rows);
	if (browser->flame.open)
		flame_pane_draw(browser, &regions, canvas);
	else
		table_pane_draw(browser, &regions, canvas);
	if (regions.detail_rows)
		detail_pane_draw(browser, &details, &regions, canvas);
	headline_list_release(&details);
}

void browser_draw(struct browser *browser, struct canvas *canvas)
{
	canvas_clear(canvas, browser->width, browser->height);
	if (browser->overlay.kind == OVERLAY_MENU || browser->overlay.kind == OVERLAY_PAGE)
		overlay_draw(&browser->overlay, canvas);
	else
		draw_panes(browser, canvas);
	draw_status(browser, canvas);
	draw_hints(browser, canvas);
}
