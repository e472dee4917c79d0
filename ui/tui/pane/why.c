/* The causes of what got slower. Enter on one leads to its lines. */
#include "ui/report/answer/causes.h"
#include "ui/tui/browser.h"
#include "ui/tui/scroll.h"
#include "util/base/alloc.h"

extern const struct pane_type why_pane;

struct why_state {
	struct answer *loaded; /* NULL until the pane is opened */
	size_t selected;
	size_t first_line;
};

static struct why_state *state_of(const struct browser *browser)
{
	return browser_pane(browser, &why_pane)->state;
}

static const struct causes *causes_of(const struct browser *browser)
{
	return &state_of(browser)->loaded->comparison.causes;
}

static void forget(void *context)
{
	struct why_state *state = context;

	if (state->loaded)
		answer_release(state->loaded);
	free(state->loaded);
	*state = (struct why_state){ 0 };
}

static void load(struct browser *browser)
{
	const struct host_request request = { .why = true,
					      .focus = step_times(browser_step(browser)),
					      .pair = step_pair(browser_step(browser)) };
	const struct tui_host *host = browser->host;
	struct why_state *state = state_of(browser);
	struct error err;

	forget(state);
	state->loaded = must_calloc(1, sizeof(*state->loaded));
	strbuf_reset(&browser->failure);
	if (host->load(host->context, &request, &browser->progress, state->loaded, &err) < 0) {
		browser_fail(browser, &err);
		browser_close(browser, &why_pane);
	}
}

static void toggle(struct browser *browser)
{
	if (browser_front(browser)->type == &why_pane) {
		browser_close(browser, &why_pane);
		return;
	}
	if (browser_view(browser)->table->history) {
		browser_say(browser, "Open a change point with Enter first; y then explains it");
		return;
	}
	browser_open(browser, &why_pane);
	load(browser);
}

static void draw(struct browser *browser, struct canvas *canvas)
{
	const struct style *style = &browser_step(browser)->options.style;
	const struct pane *pane = browser_pane(browser, &why_pane);
	const struct causes *causes = causes_of(browser);
	struct why_state *state = pane->state;
	headline_list lines = { 0 };
	size_t start = 0, end = 1;

	causes_preface(causes, style, canvas->width, &lines);
	headline_wrap(&lines, canvas->width);
	for (size_t i = 0; i < causes->list.nr; i++) {
		headline_add(&lines, NULL, &(struct strbuf){ 0 }, TONE_PLAIN);
		start = i == state->selected ? lines.nr : start;
		cause_lines(causes, &causes->list.at[i], style, canvas->width, &lines);
		headline_wrap(&lines, canvas->width);
		end = i == state->selected ? lines.nr : end;
	}
	causes_closing(causes, style, canvas->width, &lines);
	headline_wrap(&lines, canvas->width);

	state->first_line =
		scrolled_to(state->selected ? state->first_line : 0, end - 1, lines.nr, pane->rows);
	state->first_line = MIN(state->first_line, start);
	canvas_put_lines(canvas, pane->y, &lines, state->first_line, pane->rows);
	if (causes->list.nr) {
		int y = pane->y + (int)(start - state->first_line);

		canvas_fill(canvas, y, 0, canvas->width, " ", LOOK_SELECTED);
		canvas_put(canvas, y, 0, span_of(lines.at[start].text), LOOK_SELECTED);
	}
	headline_list_release(&lines);
}

static void move(struct browser *browser)
{
	struct why_state *state = state_of(browser);

	state->selected =
		moved_by_key(state->selected, causes_of(browser)->list.nr, 1, browser->press.key);
}

/* A span of a trace has no source lines. */
static bool can_annotate(const struct causes *causes)
{
	return causes->list.nr && !causes->phase_noun;
}

static void annotate(struct browser *browser)
{
	const struct causes *causes = causes_of(browser);

	if (!can_annotate(causes)) {
		browser_say(browser, "There is no cause to annotate");
		return;
	}

	const struct cause *cause = &causes->list.at[state_of(browser)->selected];
	char *name = cause->file ? must_asprintf("%s@%s:%d", cause->function, basename(cause->file),
						 cause->line)
				 : must_strdup(cause->function);

	if (browser_annotate(browser, name))
		browser_show_steps(browser);
	free(name);
}

static void status(const struct browser *browser, struct strbuf *out)
{
	size_t count = causes_of(browser)->list.nr;

	strbuf_addf(out, "cause %zu of %zu  %s", MIN(state_of(browser)->selected + 1, count), count,
		    causes_of(browser)->table->metric.name);
}

static void hints(const struct browser *browser, struct strbuf *out)
{
	strbuf_addf(out, "%sEsc back  ",
		    can_annotate(causes_of(browser)) ? "Enter annotate  " : "");
}

static struct pane_cursor cursor(const struct browser *browser)
{
	return (struct pane_cursor){ &state_of(browser)->selected, causes_of(browser)->list.nr };
}

static bool matches(const struct browser *browser, size_t item, struct regex *pattern)
{
	return regex_search(pattern, span_of(causes_of(browser)->list.at[item].function), NULL);
}

/* Only a recording with its binaries has source lines. */
static bool may_have_causes(const struct browser *browser)
{
	return browser->steps.nr == 1 && browser_view(browser)->sides.nr > 1 &&
	       browser_front(browser)->type != &why_pane &&
	       (browser->host->fields & FIELD_BIT(FIELD_PROCESS)) &&
	       (browser->host->fields & FIELD_BIT(FIELD_SRCLINE));
}

/* clang-format off */
static const struct binding general_keys[] = {
	{ { 'y' }, "y", ANYWHERE, toggle, "why: the edits that made it slower", "why", may_have_causes },
	{ { 0 } },
};

static const struct binding own_keys[] = {
	{ { K_UP, K_DOWN, 'k', 'j' }, "Up Down k j", IN_FRONT, move, "to the cause above or below" },
	{ { K_ENTER, 'A' }, "Enter A", IN_FRONT, annotate, "annotate its function" },
	{ { K_ESCAPE, K_BACKSPACE }, "Esc", IN_FRONT, toggle, "back to the table" },
	{ { 0 } },
};
/* clang-format on */

const struct pane_type why_pane = {
	.title = "Causes",
	.keys = { [KEYS_GENERAL] = general_keys, [KEYS_OWN] = own_keys },
	.state_size = sizeof(struct why_state),
	.draw = draw,
	.status = status,
	.hints = hints,
	.cursor = cursor,
	.matches = matches,
	.refresh = load,
	.close = forget,
};
