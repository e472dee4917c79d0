/* The flame graph, with its root at the top. */
#include "ui/tui/scroll.h"
#include "ui/tui/search.h"
#include "util/base/text.h"

#include <math.h>

#define LARGEST_SCALE 6

/* A sign and four letters. */
#define LEAST_READABLE_CELLS 5

/* Below one cell of a wide screen at the largest scale. */
#define LEAST_SHARE 5e-5

extern const struct pane_type flame_pane;

struct flame_state {
	struct flame_options options; /* which last while the pane is closed */
	struct flame graph;
	row_list roots; /* the total, then each frame that was zoomed into */
	size_t selected;
	int scale;   /* the graph is 2^scale screens wide */
	double left; /* where the screen starts, as a frame's x */
	size_t first_depth;
};

static struct flame_state *state_of(const struct browser *browser)
{
	return browser_pane(browser, &flame_pane)->state;
}

static const struct flame_frame *selected_frame(const struct flame_state *state)
{
	return &state->graph.frames.at[state->selected];
}

static double change_of(const struct flame_frame *frame)
{
	return fabs(frame->after - frame->before);
}

/* Selects the frame of this function that changed most, or else the root. */
static void select_key(struct flame_state *state, uint32_t key_id)
{
	state->selected = 0;
	for (size_t i = 1; i < state->graph.frames.nr; i++) {
		const struct flame_frame *frame = &state->graph.frames.at[i];

		if (frame->row->key_id == key_id &&
		    (!state->selected || change_of(frame) > change_of(selected_frame(state))))
			state->selected = i;
	}
}

/* Builds the graph below the last root, and selects `row` or another frame of its function. */
static void build(struct browser *browser, const struct row *row)
{
	struct flame_state *state = state_of(browser);
	const side_choice *sides = &browser_view(browser)->sides;

	state->options.base = sides->at[0];
	state->options.variant = sides->at[sides->nr > 1];
	state->options.least_share = LEAST_SHARE;
	flame_release(&state->graph);
	flame_build(&state->graph, array_last(&state->roots), &state->options);
	select_key(state, row ? row->key_id : NO_ID);
	for (size_t i = 0; i < state->graph.frames.nr; i++)
		if (state->graph.frames.at[i].row == row)
			state->selected = i;
}

static void start_at_total(struct browser *browser)
{
	struct flame_state *state = state_of(browser);

	state->roots.nr = 0;
	state->scale = 0;
	array_push(&state->roots, view_total(browser_view(browser)));
}

/* Shows the whole graph, with the function selected that is selected now. */
static void show_whole(struct browser *browser)
{
	const struct row *row = browser_cursor(browser).row;

	start_at_total(browser);
	build(browser, NULL);
	select_key(state_of(browser), row ? row->key_id : NO_ID);
}

static void refresh(struct browser *browser)
{
	struct flame_state *state = state_of(browser);

	if (state->roots.at[0] != view_total(browser_view(browser)))
		start_at_total(browser);
	build(browser, selected_frame(state)->row);
}

static bool has_stacks(const struct browser *browser)
{
	return view_table_with_stacks(browser_view(browser));
}

static void open_graph(struct browser *browser)
{
	if (!browser_use_stacks(browser))
		return;
	show_whole(browser);
	browser_open(browser, &flame_pane);
}

static void return_to_table(struct browser *browser)
{
	struct step *step = browser_step(browser);
	const struct row *row = selected_frame(state_of(browser))->row;

	browser_close(browser, &flame_pane);
	if (!row->key || step_select_key(step, row->key_id) ||
	    step->options.scope == SCOPE_INCLUSIVE)
		return;
	/* A function that only calls others has no row among self costs. */
	step->options.scope = SCOPE_INCLUSIVE;
	browser_rebuild(browser);
	step_select_key(step, row->key_id);
	browser_say(browser, "It has no self cost, so costs are now inclusive; I switches back");
}

/* Of a frame's children, the one that changed most is the likeliest to lead to the cause. */
static size_t frame_below(const struct flame_state *state)
{
	const struct flame_frame *frames = state->graph.frames.at;
	size_t best = state->selected;

	for (size_t i = state->selected + 1; i < state->graph.frames.nr; i++)
		if (frames[i].parent == state->selected &&
		    (best == state->selected || frames[i].churn > frames[best].churn ||
		     (frames[i].churn == frames[best].churn &&
		      frames[i].width > frames[best].width)))
			best = i;
	return best;
}

static size_t frame_beside(const struct flame_state *state, bool right)
{
	for (size_t i = state->selected; right ? ++i < state->graph.frames.nr : i-- > 0;)
		if (state->graph.frames.at[i].depth == selected_frame(state)->depth)
			return i;
	return state->selected;
}

static void move(struct browser *browser)
{
	struct flame_state *state = state_of(browser);
	int key = browser->press.key;

	if (key == K_UP || key == 'k')
		state->selected = state->selected ? selected_frame(state)->parent : 0;
	else if (key == K_DOWN || key == 'j')
		state->selected = frame_below(state);
	else
		state->selected = frame_beside(state, key == K_RIGHT || key == 'l');
}

static void zoom_in(struct browser *browser)
{
	struct flame_state *state = state_of(browser);

	if (!state->selected)
		return;
	array_push(&state->roots, selected_frame(state)->row);
	state->scale = 0;
	build(browser, array_last(&state->roots));
}

static void go_back(struct browser *browser)
{
	struct flame_state *state = state_of(browser);

	if (browser->search.pattern)
		search_clear(&browser->search);
	else if (state->roots.nr > 1)
		build(browser, state->roots.at[--state->roots.nr]);
	else
		browser_close(browser, &flame_pane);
}

static void rescale(struct browser *browser)
{
	struct flame_state *state = state_of(browser);
	bool widen = browser->press.key == '+' || browser->press.key == K_WHEEL_UP;

	state->scale = widen ? MIN(state->scale + 1, LARGEST_SCALE) : MAX(state->scale - 1, 0);
}

static void invert(struct browser *browser)
{
	state_of(browser)->options.inverted ^= true;
	show_whole(browser);
}

static void switch_widths(struct browser *browser)
{
	struct flame_options *options = &state_of(browser)->options;

	options->widths = (options->widths + 1) % NR_FLAME_WIDTHS;
	refresh(browser);
}

/* The screen's column for an x of the graph. */
static int column_of(const struct flame_state *state, double x, int width)
{
	return (int)lround(fmin(fmax(ldexp(x - state->left, state->scale), 0), 1) * width);
}

/* What is drawn as one from this frame on: the frame alone, unless the crowd has several. */
static struct flame_crowd crowd_at(const struct browser *browser, size_t first)
{
	const struct flame_state *state = state_of(browser);
	double least_width = ldexp(LEAST_READABLE_CELLS - 0.5, -state->scale) / browser->width;
	struct flame_crowd crowd = flame_crowd_at(&state->graph, first, least_width);

	if (crowd.nr > 1)
		return crowd;
	return (struct flame_crowd){ state->graph.frames.at[first], 1, first, first + 1 };
}

static void click(struct browser *browser)
{
	struct flame_state *state = state_of(browser);
	const struct pane *pane = browser_pane(browser, &flame_pane);
	int row = browser->press.y - pane->y, x = browser->press.x;
	size_t depth = state->first_depth + (size_t)row;
	struct flame_crowd crowd;

	if (row < 0 || row >= pane->rows)
		return;
	for (size_t i = 0; i < state->graph.frames.nr; i = crowd.end) {
		const struct flame_frame *frame = &crowd.sum;

		crowd = crowd_at(browser, i);
		if (frame->depth != depth || x < column_of(state, frame->x, browser->width) ||
		    x >= column_of(state, frame->x + frame->width, browser->width))
			continue;
		if (state->selected >= i && state->selected < crowd.end)
			zoom_in(browser);
		else
			state->selected = crowd.most_changed;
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
	const struct flame_state *state = state_of(browser);
	bool selected = frame == selected_frame(state);
	int x = column_of(state, frame->x, canvas->width);
	int width = column_of(state, frame->x + frame->width, canvas->width) - x;
	int look = selected ? LOOK_SELECTED : look_of(frame);
	const struct style *style = &browser_step(browser)->options.style;
	struct strbuf label = { 0 };

	if (!width && !selected)
		return;
	x = MIN(x, canvas->width - 1);
	/* Every frame has a sign, since that also marks its left edge. */
	flame_frame_label(frame, style, glyph(style, "▏", "|"), width, &label);

	struct span shown = text_head(strbuf_span(&label), MAX(width, 1));

	canvas_fill(canvas, y, x, width, " ", look);
	canvas_put(canvas, y, x, shown, look);
	search_highlight(&browser->search, flame_frame_name(frame), shown, canvas, y, x);
	strbuf_release(&label);
}

/* The longest form of the count that fits: "+ 12 more", "…12" or "…". */
static void label_crowd(const struct flame_crowd *crowd, const struct style *style, int width,
			struct strbuf *out)
{
	const char *sign = flame_frame_sign(&crowd->sum, style, glyph(style, "▏", "|"));
	const char *dots = glyph(style, "…", ".");

	strbuf_addf(out, "%s %zu more", sign, crowd->nr);
	if (text_width(strbuf_span(out)) <= width)
		return;
	strbuf_reset(out);
	strbuf_addf(out, "%s%zu", dots, crowd->nr);
	if (text_width(strbuf_span(out)) > width)
		strbuf_truncate(out, strlen(dots));
}

static bool matches(const struct browser *browser, size_t item, struct regex *pattern)
{
	const struct flame_frame *frame = &state_of(browser)->graph.frames.at[item];

	return regex_search(pattern, span_of(flame_frame_name(frame)), NULL);
}

static int look_of_crowd(const struct browser *browser, const struct flame_crowd *crowd,
			 size_t first)
{
	const struct flame_state *state = state_of(browser);

	if (state->selected >= first && state->selected < crowd->end &&
	    selected_frame(state)->depth == crowd->sum.depth)
		return LOOK_SELECTED;
	for (size_t i = first; browser->search.pattern && i < crowd->end; i++)
		if (matches(browser, i, browser->search.pattern))
			return LOOK_MATCH;
	return look_of(&crowd->sum);
}

static void draw_crowd(struct browser *browser, const struct flame_crowd *crowd, size_t first,
		       int y, struct canvas *canvas)
{
	const struct flame_state *state = state_of(browser);
	int x = column_of(state, crowd->sum.x, canvas->width);
	int width = column_of(state, crowd->sum.x + crowd->sum.width, canvas->width) - x;
	int look = look_of_crowd(browser, crowd, first);
	struct strbuf label = { 0 };

	if (!width && look != LOOK_SELECTED)
		return;
	x = MIN(x, canvas->width - 1);
	label_crowd(crowd, &browser_step(browser)->options.style, width, &label);
	canvas_fill(canvas, y, x, width, " ", look);
	canvas_put(canvas, y, x, strbuf_span(&label), look);
	strbuf_release(&label);
}

/* Draws it if its level is in sight. */
static void draw_at_level(struct browser *browser, const struct flame_crowd *crowd, size_t first,
			  struct canvas *canvas)
{
	const struct pane *pane = browser_pane(browser, &flame_pane);
	const struct flame_state *state = state_of(browser);
	size_t row = crowd->sum.depth - state->first_depth;

	if (row >= (size_t)pane->rows)
		return;
	if (crowd->nr > 1)
		draw_crowd(browser, crowd, first, pane->y + (int)row, canvas);
	else
		draw_frame(browser, &state->graph.frames.at[first], pane->y + (int)row, canvas);
}

static void scroll_to_selection(struct flame_state *state, int rows)
{
	const struct flame_frame *frame = selected_frame(state);
	double visible = ldexp(1, -state->scale), start = frame->x, end = frame->x + frame->width;

	state->first_depth =
		scrolled_to(state->first_depth, frame->depth, flame_nr_levels(&state->graph), rows);
	if (frame->width <= visible)
		state->left = fmax(fmin(state->left, start), end - visible);
	else
		state->left = fmin(fmax(state->left, start), end - visible);
	state->left = fmax(fmin(state->left, 1 - visible), 0);
}

static void draw(struct browser *browser, struct canvas *canvas)
{
	const struct pane *pane = browser_pane(browser, &flame_pane);
	struct flame_state *state = state_of(browser);
	const struct flame_frame *selected = selected_frame(state);
	struct flame_crowd crowd;
	size_t holder = 0;

	scroll_to_selection(state, pane->rows);
	for (size_t i = 0; i < state->graph.frames.nr; i = crowd.end) {
		crowd = crowd_at(browser, i);
		if (state->selected >= i && state->selected < crowd.end)
			holder = i;
		else
			draw_at_level(browser, &crowd, i, canvas);
	}
	/* Last, since one that is too narrow for a cell borrows its neighbour's. */
	crowd = crowd_at(browser, holder);
	draw_at_level(browser, &crowd, holder, canvas);
	if (selected->depth > crowd.sum.depth)
		draw_frame(browser, selected, pane->y + (int)(selected->depth - state->first_depth),
			   canvas);
}

static void status(const struct browser *browser, struct strbuf *out)
{
	static const char *const widths[] = { "larger", "variant", "baseline" };
	const struct flame_state *state = state_of(browser);
	const struct flame_frame *frame = selected_frame(state);

	headline_row_change(browser_view(browser), frame->row, flame_scope(&state->options), out);
	strbuf_addstr(out, "  ");
	flame_frame_short_name(frame, &browser_step(browser)->options.style,
			       browser->width - text_width(strbuf_span(out)), out);
	strbuf_addf(out, "  [%s widths%s", widths[state->options.widths],
		    state->options.inverted ? ", inverted" : "");
	if (state->scale)
		strbuf_addf(out, ", %dx", 1 << state->scale);
	strbuf_addch(out, ']');
}

static void hints(const struct browser *browser, struct strbuf *out)
{
	(void)browser;
	strbuf_addstr(out, "Esc back  ");
}

static struct pane_cursor cursor(const struct browser *browser)
{
	struct flame_state *state = state_of(browser);

	return (struct pane_cursor){ &state->selected, state->graph.frames.nr,
				     selected_frame(state)->row, flame_scope(&state->options) };
}

static void close_graph(void *context)
{
	struct flame_state *state = context;

	flame_release(&state->graph);
	array_release(&state->roots);
	*state = (struct flame_state){ .options = state->options };
}

/* clang-format off */
static const struct binding general_keys[] = {
	{ { 'f' }, "f", ANYWHERE, open_graph, "the flame graph", "flame", has_stacks },
	{ { 0 } },
};

static const struct binding own_keys[] = {
	{ { K_UP, K_DOWN, 'k', 'j' }, "Up Down k j", IN_FRONT, move, "to the frame above or below" },
	{ { K_LEFT, K_RIGHT, 'h', 'l' }, "Left Right h l", IN_FRONT, move, "to the frame beside" },
	{ { K_CLICK }, "click", IN_FRONT, click, "select a frame, or zoom into the selected one" },
	{ { K_ENTER }, "Enter", IN_FRONT, zoom_in, "zoom into the frame", "zoom" },
	{ { K_ESCAPE, K_BACKSPACE }, "Esc", IN_FRONT, go_back, "zoom out, or go back to the table" },
	{ { '+', '-', K_WHEEL_UP, K_WHEEL_DOWN }, "+ -", IN_FRONT, rescale, "widen or narrow all frames", "scale" },
	{ { 'r' }, "r", IN_FRONT, invert, "invert: from the functions that ran up to their callers", "invert" },
	{ { 'w' }, "w", IN_FRONT, switch_widths, "take the widths from the larger side, the variant or the baseline", "widths" },
	{ { 'f' }, "f", IN_FRONT, return_to_table, "the table, at the selected function", "table" },
	{ { 0 } },
};
/* clang-format on */

const struct pane_type flame_pane = {
	.title = "Flame graph",
	.keys = { [KEYS_GENERAL] = general_keys, [KEYS_OWN] = own_keys },
	.state_size = sizeof(struct flame_state),
	.draw = draw,
	.status = status,
	.hints = hints,
	.cursor = cursor,
	.matches = matches,
	.refresh = refresh,
	.close = close_graph,
};
