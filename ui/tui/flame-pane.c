#include "ui/tui/flame-pane.h"

#include "ui/tui/actions.h"
#include "ui/tui/browser.h"
#include "ui/tui/scroll.h"
#include "util/base/text.h"

#include <math.h>

#define LARGEST_SCALE 6

/* Below one cell of a wide screen at the largest scale. */
#define LEAST_SHARE 5e-5

static double change_of(const struct flame_frame *frame)
{
	return fabs(frame->after - frame->before);
}

/* Selects the frame of this function that changed most, or else the root. */
static void select_key(struct flame_pane *pane, uint32_t key_id)
{
	pane->selected = 0;
	for (size_t i = 1; i < pane->graph.frames.nr; i++) {
		const struct flame_frame *frame = &pane->graph.frames.at[i];

		if (frame->row->key_id == key_id &&
		    (!pane->selected || change_of(frame) > change_of(flame_pane_frame(pane))))
			pane->selected = i;
	}
}

/* Builds the graph below the last root, and selects `row` or another frame of its function. */
static void build(struct browser *browser, const struct row *row)
{
	struct flame_pane *pane = &browser->flame;
	const side_choice *sides = &browser_step(browser)->view.sides;

	pane->options.base = sides->at[0];
	pane->options.variant = sides->at[sides->nr > 1];
	pane->options.least_share = LEAST_SHARE;
	flame_release(&pane->graph);
	flame_build(&pane->graph, array_last(&pane->roots), &pane->options);
	select_key(pane, row ? row->key_id : NO_ID);
	for (size_t i = 0; i < pane->graph.frames.nr; i++)
		if (pane->graph.frames.at[i].row == row)
			pane->selected = i;
}

static void start_at_total(struct browser *browser)
{
	browser->flame.roots.nr = 0;
	browser->flame.scale = 0;
	array_push(&browser->flame.roots, browser_step(browser)->table->total);
}

void flame_pane_refresh(struct browser *browser)
{
	struct flame_pane *pane = &browser->flame;

	if (!pane->open)
		return;
	if (pane->roots.at[0] != browser_step(browser)->table->total)
		start_at_total(browser);
	build(browser, flame_pane_frame(pane)->row);
}

static void return_to_table(struct browser *browser)
{
	struct step *step = browser_step(browser);
	const struct row *row = flame_pane_frame(&browser->flame)->row;

	flame_pane_release(&browser->flame);
	if (!row->key || step_select_key(step, row->key_id) ||
	    step->options.scope == SCOPE_INCLUSIVE)
		return;
	/* A function that only calls others has no row among self costs. */
	step->options.scope = SCOPE_INCLUSIVE;
	step_rebuild(step);
	step_select_key(step, row->key_id);
	browser_say(browser, "It has no self cost, so costs are now inclusive; I switches back");
}

void flame_toggle(struct browser *browser, struct key_press press)
{
	const struct step *step = browser_step(browser);

	(void)press;
	if (browser->flame.open) {
		return_to_table(browser);
	} else if (browser_use_stacks(browser)) {
		browser->flame.open = true;
		start_at_total(browser);
		build(browser, NULL);
		select_key(&browser->flame, step_line(step) ? step_line(step)->row->key_id : NO_ID);
	}
}

/* Of a frame's children, the one that changed most is the likeliest to lead to the cause. */
static size_t frame_below(const struct flame_pane *pane)
{
	const struct flame_frame *frames = pane->graph.frames.at;
	size_t best = pane->selected;

	for (size_t i = pane->selected + 1; i < pane->graph.frames.nr; i++)
		if (frames[i].parent == pane->selected &&
		    (best == pane->selected || frames[i].churn > frames[best].churn ||
		     (frames[i].churn == frames[best].churn &&
		      frames[i].width > frames[best].width)))
			best = i;
	return best;
}

static size_t frame_beside(const struct flame_pane *pane, bool right)
{
	for (size_t i = pane->selected; right ? ++i < pane->graph.frames.nr : i-- > 0;)
		if (pane->graph.frames.at[i].depth == flame_pane_frame(pane)->depth)
			return i;
	return pane->selected;
}

void flame_move(struct browser *browser, struct key_press press)
{
	struct flame_pane *pane = &browser->flame;

	if (press.key == K_UP || press.key == 'k')
		pane->selected = pane->selected ? flame_pane_frame(pane)->parent : 0;
	else if (press.key == K_DOWN || press.key == 'j')
		pane->selected = frame_below(pane);
	else
		pane->selected = frame_beside(pane, press.key == K_RIGHT || press.key == 'l');
}

void flame_zoom(struct browser *browser, struct key_press press)
{
	struct flame_pane *pane = &browser->flame;

	(void)press;
	if (!pane->selected)
		return;
	array_push(&pane->roots, flame_pane_frame(pane)->row);
	pane->scale = 0;
	build(browser, array_last(&pane->roots));
}

void flame_back(struct browser *browser, struct key_press press)
{
	struct flame_pane *pane = &browser->flame;

	(void)press;
	if (browser->search.pattern)
		search_clear(&browser->search);
	else if (pane->roots.nr > 1)
		build(browser, pane->roots.at[--pane->roots.nr]);
	else
		flame_pane_release(pane);
}

void flame_scale(struct browser *browser, struct key_press press)
{
	int scale = browser->flame.scale + (press.key == '+' || press.key == K_WHEEL_UP ? 1 : -1);

	browser->flame.scale = MAX(MIN(scale, LARGEST_SCALE), 0);
}

void flame_invert(struct browser *browser, struct key_press press)
{
	uint32_t key_id = flame_pane_frame(&browser->flame)->row->key_id;

	(void)press;
	browser->flame.options.inverted ^= true;
	start_at_total(browser);
	build(browser, NULL);
	select_key(&browser->flame, key_id);
}

void flame_switch_widths(struct browser *browser, struct key_press press)
{
	(void)press;
	browser->flame.options.base_widths ^= true;
	flame_pane_refresh(browser);
}

/* The screen's column for an x of the graph. */
static int column_of(const struct flame_pane *pane, double x, int width)
{
	return (int)lround(fmin(fmax(ldexp(x - pane->left, pane->scale), 0), 1) * width);
}

void flame_click(struct browser *browser, struct key_press press)
{
	struct flame_pane *pane = &browser->flame;
	struct regions regions = browser_regions(browser);
	int row = press.y - regions.body_y;
	size_t depth = pane->first_depth + (size_t)row;

	if (row < 0 || row >= regions.body_rows)
		return;
	for (size_t i = 0; i < pane->graph.frames.nr; i++) {
		const struct flame_frame *frame = &pane->graph.frames.at[i];

		if (frame->depth != depth || press.x < column_of(pane, frame->x, browser->width) ||
		    press.x >= column_of(pane, frame->x + frame->width, browser->width))
			continue;
		if (i == pane->selected)
			flame_zoom(browser, press);
		else
			pane->selected = i;
		return;
	}
}

static int look_of(const struct flame_frame *frame)
{
	if (frame->mixed)
		return frame->heat > FLAME_HEATS / 2 ? LOOK_FLAME_MIXED_HOT : LOOK_FLAME_MIXED;
	if (frame->tone == TONE_PLAIN)
		return LOOK_FLAME_SAME;
	return (frame->tone == TONE_WORSE ? LOOK_FLAME_WORSE : LOOK_FLAME_BETTER) + frame->heat - 1;
}

static void draw_frame(struct browser *browser, const struct flame_frame *frame, int y,
		       struct canvas *canvas)
{
	const struct flame_pane *pane = &browser->flame;
	bool selected = frame == flame_pane_frame(pane);
	int x = column_of(pane, frame->x, canvas->width);
	int width = column_of(pane, frame->x + frame->width, canvas->width) - x;
	int look = selected ? LOOK_SELECTED : look_of(frame);
	const struct style *style = &browser_step(browser)->options.style;
	struct strbuf raw = { 0 }, label = { 0 };

	if (!width && !selected)
		return;
	x = MIN(x, canvas->width - 1);
	/* Every frame has a sign, since that also marks its left edge. */
	flame_frame_label(frame, style, glyph(style, "▏", "|"), &raw);
	text_escape(&label, strbuf_span(&raw));
	strbuf_release(&raw);
	struct span shown = text_head(strbuf_span(&label), MAX(width, 1));

	canvas_fill(canvas, y, x, width, " ", look);
	canvas_put(canvas, y, x, shown, look);
	search_highlight(&browser->search, flame_frame_name(frame), shown, canvas, y, x);
	strbuf_release(&label);
}

static void scroll_to_selection(struct flame_pane *pane, int rows)
{
	const struct flame_frame *frame = flame_pane_frame(pane);
	double visible = ldexp(1, -pane->scale), start = frame->x, end = frame->x + frame->width;

	pane->first_depth =
		scrolled_to(pane->first_depth, frame->depth, flame_nr_levels(&pane->graph), rows);
	if (frame->width <= visible)
		pane->left = fmax(fmin(pane->left, start), end - visible);
	else
		pane->left = fmin(fmax(pane->left, start), end - visible);
	pane->left = fmax(fmin(pane->left, 1 - visible), 0);
}

void flame_pane_draw(struct browser *browser, const struct regions *regions, struct canvas *canvas)
{
	struct flame_pane *pane = &browser->flame;
	const struct flame_frame *selected = flame_pane_frame(pane);

	scroll_to_selection(pane, regions->body_rows);
	array_for_each(frame, &pane->graph.frames) {
		size_t row = frame->depth - pane->first_depth;

		if (row < (size_t)regions->body_rows && frame != selected)
			draw_frame(browser, frame, regions->body_y + (int)row, canvas);
	}
	/* Last, since one that is too narrow for a cell borrows its neighbour's. */
	draw_frame(browser, selected, regions->body_y + (int)(selected->depth - pane->first_depth),
		   canvas);
}

void flame_pane_release(struct flame_pane *pane)
{
	flame_release(&pane->graph);
	array_release(&pane->roots);
	*pane = (struct flame_pane){ .options = pane->options };
}
