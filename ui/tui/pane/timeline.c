/* The selected row's cost over the run, on each side. Enter narrows the table to a part of it. */
#include "ui/column/timeline.h"

#include "ui/tui/browser.h"
#include "ui/tui/scroll.h"
#include "util/base/text.h"
#include "util/compare/course.h"
#include "util/compare/nets.h"

#include <math.h>
#include <stdio.h>

#define MOST_CELLS (TIMELINE_BUCKETS / 2) /* a timeline always fills so many buckets */
#define TALLEST_CHART 8
#define OTHER_ROWS 3 /* the title, and two for the axis */
#define TICK_GAP 16
#define PAGE 10

extern const struct pane_type timeline_pane, table_pane;

struct timeline_state {
	struct step *loaded; /* the current step's rows, with timelines */
	size_t nr_cells;
	size_t cursor, mark;
	bool is_marked;
	bool is_half_clicked; /* the next click sets the other end */
};

/* Cells of the chart. Both ends are included. */
struct range {
	size_t first, last;
};

static struct timeline_state *state_of(const struct browser *browser)
{
	return browser_pane(browser, &timeline_pane)->state;
}

static struct range range_of(const struct timeline_state *state)
{
	size_t other = state->is_marked ? state->mark : state->cursor;

	return (struct range){ MIN(state->cursor, other), MAX(state->cursor, other) };
}

static number time_at(const struct timeline_state *state, size_t cell)
{
	return course_step(state->loaded->view.table, state->nr_cells) * cell;
}

/* The table's selected row among the loaded ones, or else their total. */
static const struct row *shown_row(const struct browser *browser)
{
	const struct table *table = state_of(browser)->loaded->view.table;
	const struct line *line = step_line(browser_step(browser));

	array_for_each(row, &table->entries) {
		bool is_same = line;

		for (size_t i = 0; is_same && i < table->keys->layout.nr; i++)
			is_same = !strcmp((*row)->key[i], row_principal(line->row)->key[i]);
		if (is_same)
			return *row;
	}
	return table->total;
}

/* The range keeps its place when the screen changes its width. */
static void fit_cells(struct timeline_state *state, int width)
{
	size_t nr_cells = (size_t)MIN(MAX(width, 1), MOST_CELLS);

	if (state->nr_cells) {
		state->cursor = state->cursor * nr_cells / state->nr_cells;
		state->mark = state->mark * nr_cells / state->nr_cells;
	}
	state->nr_cells = nr_cells;
}

static void forget(void *context)
{
	struct timeline_state *state = context;

	if (state->loaded)
		step_free(state->loaded);
	*state = (struct timeline_state){ 0 };
}

static void load(struct browser *browser)
{
	const struct step *step = browser_step(browser);
	struct timeline_state *state = state_of(browser);
	struct error err;

	forget(state);
	fit_cells(state, browser->width);
	strbuf_reset(&browser->failure);
	if (!view_can_break_down(&step->view) || !browser->host->has_calls)
		browser_say(browser, "Only the rows of a trace have a timeline");
	else if (!(state->loaded = step_reload(step, step->focus, NEEDS_TIMELINES, browser->host,
					       &browser->progress, &err)))
		browser_fail(browser, &err);
	else if (time_at(state, 1) == 0)
		browser_say(browser, "There is no timeline of %s", step->view.table->metric.name);
	else
		return;
	browser_close(browser, &timeline_pane);
}

/* Starts where the last side exceeds the first by most. */
static void select_largest_growth(struct browser *browser)
{
	const side_choice *sides = &browser_view(browser)->sides;
	struct timeline_state *state = state_of(browser);
	double before[MOST_CELLS] = { 0 }, after[MOST_CELLS];

	if (sides->nr > 1)
		row_course(shown_row(browser), sides->at[0], before, state->nr_cells);
	row_course(shown_row(browser), array_last(sides), after, state->nr_cells);
	for (size_t i = 0; i < state->nr_cells; i++)
		if (after[i] - before[i] > after[state->cursor] - before[state->cursor])
			state->cursor = i;
}

static void toggle(struct browser *browser)
{
	if (browser_front(browser)->type == &timeline_pane) {
		browser_close(browser, &timeline_pane);
		return;
	}
	browser_open(browser, &timeline_pane);
	load(browser);
	if (state_of(browser)->loaded)
		select_largest_growth(browser);
}

/* Draws the text and empties it. */
static void put(struct canvas *canvas, int y, size_t x, struct strbuf *text, int look)
{
	canvas_put(canvas, y, (int)x, strbuf_span(text), look);
	strbuf_reset(text);
}

/* One drawing of the pane, which goes down the screen until `bottom`. */
struct chart {
	struct canvas *canvas;
	const struct timeline_state *state;
	const struct style *style;
	const struct row *row;
	double peak;
	int height; /* of one side's bars */
	int y, bottom;
	struct strbuf text;
};

static void add_amount(struct chart *chart, double amount)
{
	unit_format(&chart->text, unit_named(row_metric(chart->row)->unit), amount, false,
		    chart->style);
}

static void add_time(struct strbuf *out, number time, const struct style *style)
{
	unit_format(out, (struct unit){ UNIT_NANOSECONDS }, time, false, style);
}

static void draw_title(struct chart *chart)
{
	struct strbuf key = { 0 };

	row_describe_key(chart->row, &key);
	text_escape(&chart->text, strbuf_span(&key));
	strbuf_addstr(&chart->text, ": up to ");
	add_amount(chart, chart->peak);
	strbuf_addstr(&chart->text, " in each ");
	add_time(&chart->text, time_at(chart->state, 1), chart->style);
	put(chart->canvas, chart->y++, 0, &chart->text, LOOK_TITLE);
	strbuf_release(&key);
}

static void draw_side(struct chart *chart, size_t side)
{
	struct range range = range_of(chart->state);
	size_t nr_cells = chart->state->nr_cells;
	double values[MOST_CELLS], selected = 0;

	if (chart->y + chart->height >= chart->bottom)
		return;
	row_course(chart->row, side, values, nr_cells);
	for (size_t i = range.first; i <= range.last; i++)
		selected += values[i];
	add_amount(chart, selected);
	strbuf_addstr(&chart->text, " selected in ");
	text_escape(&chart->text, span_of(chart->row->table->comparison->sides.at[side].label));
	put(chart->canvas, chart->y++, 0, &chart->text, TONE_DIM);
	for (int line = chart->height; line--; chart->y++) {
		add_bars(&chart->text, values, nr_cells, chart->peak, line, chart->height,
			 chart->style);
		put(chart->canvas, chart->y, 0, &chart->text, TONE_PLAIN);
		add_bars(&chart->text, values + range.first, range.last + 1 - range.first,
			 chart->peak, line, chart->height, chart->style);
		put(chart->canvas, chart->y, range.first, &chart->text, LOOK_MATCH);
	}
}

static void draw_axis(struct chart *chart)
{
	const struct timeline_state *state = chart->state;
	struct range range = range_of(state);

	if (chart->y + 1 >= chart->bottom)
		return;
	for (size_t i = 0; i < state->nr_cells; i++)
		strbuf_addstr(&chart->text, range.first <= i && i <= range.last ? "^"
					    : i % TICK_GAP ? glyph(chart->style, "─", "-")
							   : glyph(chart->style, "┬", "+"));
	put(chart->canvas, chart->y++, 0, &chart->text, TONE_PLAIN);
	for (size_t i = 0; i + TICK_GAP / 2 < state->nr_cells; i += TICK_GAP) {
		add_time(&chart->text, time_at(state, i), chart->style);
		put(chart->canvas, chart->y, i, &chart->text, TONE_DIM);
	}
}

static void draw(struct browser *browser, struct canvas *canvas)
{
	const struct pane *pane = browser_pane(browser, &timeline_pane);
	const side_choice *sides = &browser_view(browser)->sides;
	struct timeline_state *state = pane->state;
	struct chart chart = {
		.canvas = canvas,
		.state = state,
		.style = &browser_step(browser)->options.style,
		.row = shown_row(browser),
		.height =
			MIN(MAX((pane->rows - OTHER_ROWS) / (int)sides->nr - 1, 1), TALLEST_CHART),
		.y = pane->y,
		.bottom = pane->y + pane->rows,
	};
	double values[MOST_CELLS];

	fit_cells(state, canvas->width);
	array_for_each(side, sides)
		chart.peak =
			fmax(chart.peak, row_course(chart.row, *side, values, state->nr_cells));
	draw_title(&chart);
	array_for_each(side, sides)
		draw_side(&chart, *side);
	draw_axis(&chart);
	strbuf_release(&chart.text);
}

static void move(struct browser *browser)
{
	struct timeline_state *state = state_of(browser);
	int key = browser->press.key;

	if (key == K_LEFT || key == 'h')
		key = K_UP;
	else if (key == K_RIGHT || key == 'l')
		key = K_DOWN;
	state->cursor = moved_by_key(state->cursor, state->nr_cells, PAGE, key);
}

static void change_row(struct browser *browser)
{
	struct step *step = browser_step(browser);

	step->cursor =
		moved_by_key(step->cursor, view_lines(&step->view)->nr, 1, browser->press.key);
}

static void toggle_mark(struct browser *browser)
{
	struct timeline_state *state = state_of(browser);

	state->is_marked = state->is_half_clicked = !state->is_marked;
	state->mark = state->cursor;
}

static void click(struct browser *browser)
{
	struct timeline_state *state = state_of(browser);

	state->cursor = MIN((size_t)browser->press.x, state->nr_cells - 1);
	if (!state->is_half_clicked)
		state->mark = state->cursor;
	state->is_marked = true;
	state->is_half_clicked ^= true;
}

/* As --time takes it. */
static void add_range(const struct timeline_state *state, struct strbuf *out)
{
	const size_t ends[] = { range_of(state).first, range_of(state).last + 1 };

	for (size_t i = 0; i < ARRAY_SIZE(ends); i++) {
		strbuf_addf(out, "%s%.9Lf", i ? "," : "", time_at(state, ends[i]) / 1e9L);
		while (out->at[out->len - 1] == '0' && out->at[out->len - 2] != '.')
			strbuf_truncate(out, out->len - 1);
	}
}

static void narrow(struct browser *browser)
{
	const struct step *from = browser_step(browser);
	struct focus focus = from->focus;
	struct strbuf times = { 0 };
	struct error err;

	add_range(state_of(browser), &times);
	snprintf(focus.times, sizeof(focus.times), "%s", times.at);
	strbuf_release(&times);
	if (browser_push(browser,
			 step_reload(from, focus, 0, browser->host, &browser->progress, &err),
			 &err))
		browser_show_steps(browser);
}

static void status(const struct browser *browser, struct strbuf *out)
{
	strbuf_addstr(out, "time ");
	add_range(state_of(browser), out);
	strbuf_addf(out, " s  %s", browser_view(browser)->table->metric.name);
}

static void hints(const struct browser *browser, struct strbuf *out)
{
	strbuf_addf(out, "Space %s  Enter narrow the table  Esc back  ",
		    state_of(browser)->is_marked ? "unmark" : "mark one end");
}

/* It shows the table's selection, so a search moves that. */
static struct pane_cursor cursor(const struct browser *browser)
{
	return table_pane.cursor(browser);
}

static bool matches(const struct browser *browser, size_t item, struct regex *pattern)
{
	return table_pane.matches(browser, item, pattern);
}

static bool may_have_timelines(const struct browser *browser)
{
	return browser->host->has_calls && view_can_break_down(browser_view(browser)) &&
	       browser_front(browser)->type == &table_pane;
}

/* clang-format off */
static const struct binding general_keys[] = {
	{ { 'T' }, "T", ANYWHERE, toggle, "the row's timeline, to choose a part of the run", "timeline", may_have_timelines },
	{ { 0 } },
};

static const struct binding own_keys[] = {
	{ { K_LEFT, K_RIGHT, 'h', 'l' }, "Left Right h l", IN_FRONT, move, "to an earlier or later time" },
	{ { K_PAGE_UP, K_PAGE_DOWN, K_HOME, K_END }, "PgUp PgDn Home End", IN_FRONT, move, "by ten cells, or to either end" },
	{ { K_UP, K_DOWN, 'k', 'j' }, "Up Down k j", IN_FRONT, change_row, "to the table's row above or below" },
	{ { ' ' }, "Space", IN_FRONT, toggle_mark, "mark one end of a range, or drop the mark" },
	{ { K_CLICK }, "click", IN_FRONT, click, "set one end of the range, and then the other" },
	{ { K_ENTER }, "Enter", IN_FRONT, narrow, "narrow the table to the calls that start in the range" },
	{ { K_ESCAPE, K_BACKSPACE }, "Esc", IN_FRONT, toggle, "back to the table" },
	{ { 0 } },
};
/* clang-format on */

const struct pane_type timeline_pane = {
	.title = "Timeline",
	.keys = { [KEYS_GENERAL] = general_keys, [KEYS_OWN] = own_keys },
	.state_size = sizeof(struct timeline_state),
	.draw = draw,
	.status = status,
	.hints = hints,
	.cursor = cursor,
	.matches = matches,
	.refresh = load,
	.close = forget,
};
