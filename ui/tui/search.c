#include "ui/tui/search.h"

#include "util/base/text.h"

/* Adds a pattern for `text` taken literally or, if `fuzzy`, for its characters in order. */
static void add_literal(struct strbuf *out, struct span text, bool fuzzy)
{
	for (bool first = true; text.len; first = false) {
		wchar_t c = 0;
		size_t len = text_decode(text, &c);

		if (fuzzy && !first)
			strbuf_addf(out, "[^\\x{%x}]*+", (unsigned)c);
		strbuf_addf(out, "\\x{%x}", (unsigned)c);
		text = span_skip(text, MAX(len, 1));
	}
}

/* Text that is not a regular expression, as half of one often is, stands for itself. */
static struct regex *compile(const struct search *search, struct span text)
{
	struct strbuf source = { 0 };
	struct regex *pattern = NULL;
	struct error err;

	for (int attempt = search->fuzzy; attempt < 2 && !pattern && text.len; attempt++) {
		strbuf_reset(&source);
		strbuf_addstr(&source, search->match_case ? "" : REGEX_IGNORE_CASE);
		if (attempt)
			add_literal(&source, text, search->fuzzy);
		else
			strbuf_add(&source, text);
		pattern = regex_compile(strbuf_span(&source), &err);
	}
	strbuf_release(&source);
	return pattern;
}

static bool has_many_items(struct browser *browser)
{
	return browser_cursor(browser).nr_items > MOST_LINES_FOR_A_KEY;
}

/* Among too many items to count the matches. It looks at no more than `most` of them. */
static void select_nearest_match(struct browser *browser, size_t start, bool backward, size_t most)
{
	const struct pane_type *pane = browser_front(browser)->type;
	struct pane_cursor cursor = pane->cursor(browser);
	size_t count = cursor.nr_items;

	for (size_t i = 0; i < MIN(count, most); i++) {
		size_t item = (backward ? start + count - 1 - i : start + i) % count;

		if (pane->matches(browser, item, browser->search.pattern)) {
			*cursor.at = item;
			return;
		}
	}
	browser_say(browser, most < count ? "no match nearby; Enter looks further" : "no match");
}

/* Selects the first match from `start` on, or the last before it, going round. Says which it is. */
static bool select_match(struct browser *browser, size_t start, bool backward)
{
	const struct pane_type *pane = browser_front(browser)->type;
	struct pane_cursor cursor = pane->cursor(browser);
	ARRAY(size_t) matches = { 0 };
	size_t nr_before = 0;

	for (size_t item = 0; item < cursor.nr_items; item++) {
		if (pane->matches(browser, item, browser->search.pattern)) {
			array_push(&matches, item);
			nr_before += item < start;
		}
	}
	if (!matches.nr) {
		browser_say(browser, "no match");
		return false;
	}
	size_t chosen = (nr_before + matches.nr - backward) % matches.nr;

	*cursor.at = matches.at[chosen];
	browser_say(browser, "match %zu of %zu", chosen + 1, matches.nr);
	array_release(&matches);
	return true;
}

static void update_hints(struct browser *browser)
{
	static const char *const hints[2][2] = {
		{ "Ctrl-F regex  Ctrl-T any case  Enter keep  Esc cancel",
		  "Ctrl-F regex  Ctrl-T same case  Enter keep  Esc cancel" },
		{ "Ctrl-F fuzzy  Ctrl-T any case  Enter keep  Esc cancel",
		  "Ctrl-F fuzzy  Ctrl-T same case  Enter keep  Esc cancel" },
	};

	browser->overlay.hints = hints[browser->search.fuzzy][browser->search.match_case];
}

/* Takes over the pattern. A large table is filtered only once the pattern is whole. */
static void filter(struct browser *browser, enum prompt_event event, struct regex *pattern)
{
	struct step *step = browser_step(browser);

	if (event == PROMPT_ACCEPTED || step->view.table->entries.nr <= MOST_LINES_FOR_A_KEY)
		step_filter(step, pattern);
	else
		regex_free(pattern);
}

static void respond(struct browser *browser, enum prompt_event event)
{
	const struct pane_type *pane = browser_front(browser)->type;
	struct search *search = &browser->search;

	search->fuzzy ^= browser->press.key == CONTROL('f');
	search->match_case ^= browser->press.key == CONTROL('t');
	update_hints(browser);
	struct regex *pattern = event == PROMPT_CANCELLED
					? search->earlier
					: compile(search, strbuf_span(&browser->overlay.input));

	if (event == PROMPT_ACCEPTED)
		regex_free(search->earlier);
	if (event != PROMPT_CHANGED)
		search->earlier = NULL;
	search_clear(search);
	if (search->filters) {
		filter(browser, event, pattern);
		return;
	}
	search->pattern = pattern;
	*browser_cursor(browser).at = search->origin;
	if (!pattern || event == PROMPT_CANCELLED)
		return;

	/* A match may be a caller or a callee that has no line yet. */
	if (event == PROMPT_ACCEPTED && pane->reveal)
		pane->reveal(browser, pattern);
	if (has_many_items(browser))
		select_nearest_match(browser, *browser_cursor(browser).at, false,
				     event == PROMPT_CHANGED ? MOST_LINES_FOR_A_KEY : SIZE_MAX);
	else if (!select_match(browser, *browser_cursor(browser).at, false) &&
		 event == PROMPT_CHANGED && pane->reveal && view_has_stacks(browser_view(browser)))
		browser_say(browser, "no match; Enter looks in folded rows");
}

static void open_prompt(struct browser *browser, bool filters, const struct regex *current)
{
	browser->search.earlier = current ? regex_copy(current) : NULL;
	browser->search.filters = filters;
	browser->search.origin = *browser_cursor(browser).at;
	prompt_open(&browser->overlay, filters ? "&" : "/", "", respond);
	update_hints(browser);
}

static void start_search(struct browser *browser)
{
	open_prompt(browser, false, browser->search.pattern);
}

void search_start_filter(struct browser *browser)
{
	open_prompt(browser, true, browser_step(browser)->options.pattern);
}

static void next_match(struct browser *browser)
{
	bool backward = browser->press.key == 'N';
	size_t start = *browser_cursor(browser).at + !backward;

	if (!browser->search.pattern)
		browser_say(browser, "There is no search; / starts one");
	else if (has_many_items(browser))
		select_nearest_match(browser, start, backward, SIZE_MAX);
	else
		select_match(browser, start, backward);
}

/* clang-format off */
const struct binding search_keys[] = {
	{ { '/' }, "/", ANYWHERE, start_search, "search; then Ctrl-F for a fuzzy pattern, Ctrl-T to match case", "search" },
	{ { 'n', 'N' }, "n N", ANYWHERE, next_match, "the next or previous match" },
	{ { 0 } },
};
/* clang-format on */

void search_highlight(const struct search *search, const char *name, struct span shown,
		      struct canvas *canvas, int y, int x)
{
	struct span found;

	if (!search->pattern || !regex_search(search->pattern, span_of(name), NULL))
		return;
	if (!regex_search(search->pattern, shown, &found) || !found.len)
		found = shown;
	canvas_put(canvas, y, x + text_width(span_between(shown.at, found.at)), found, LOOK_MATCH);
}

void search_clear(struct search *search)
{
	regex_free(search->pattern);
	search->pattern = NULL;
}
