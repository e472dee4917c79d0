#include "ui/tui/search.h"

#include "ui/tui/actions.h"
#include "ui/tui/browser.h"
#include "ui/tui/folding.h"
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

/* The table's lines and the graph's frames are both lists with a selection. */
static size_t *selection(struct browser *browser)
{
	return browser->flame.open ? &browser->flame.selected : &browser_step(browser)->cursor;
}

static size_t nr_items(const struct browser *browser)
{
	return browser->flame.open ? browser->flame.graph.frames.nr
				   : view_lines(&browser_step(browser)->view)->nr;
}

static bool item_matches(const struct browser *browser, size_t item)
{
	const struct step *step = browser_step(browser);
	struct regex *pattern = browser->search.pattern;

	if (browser->flame.open)
		return regex_search(
			pattern, span_of(flame_frame_name(&browser->flame.graph.frames.at[item])),
			NULL);
	return outline_key_matches(&step->options, view_lines(&step->view)->at[item].row, pattern);
}

/* Selects the first match from `start` on, or the last before it, going round. Says which it is. */
static bool select_match(struct browser *browser, size_t start, bool backward)
{
	ARRAY(size_t) matches = { 0 };
	size_t nr_before = 0;

	for (size_t item = 0; item < nr_items(browser); item++) {
		if (item_matches(browser, item)) {
			array_push(&matches, item);
			nr_before += item < start;
		}
	}
	if (!matches.nr) {
		browser_say(browser, "no match");
		return false;
	}
	size_t chosen = (nr_before + matches.nr - backward) % matches.nr;

	*selection(browser) = matches.at[chosen];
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

static void respond(struct browser *browser, enum prompt_event event, int key)
{
	struct search *search = &browser->search;
	struct step *step = browser_step(browser);

	search->fuzzy ^= key == CONTROL('f');
	search->match_case ^= key == CONTROL('t');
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
		step_filter(step, pattern);
		return;
	}
	search->pattern = pattern;
	*selection(browser) = search->origin;
	if (!pattern || event == PROMPT_CANCELLED)
		return;

	/* A match may be a caller or a callee that has no line yet. */
	if (event == PROMPT_ACCEPTED && !browser->flame.open)
		fold_reveal(step, pattern);
	if (!select_match(browser, *selection(browser), false) && event == PROMPT_CHANGED &&
	    step->table->calls && !browser->flame.open)
		browser_say(browser, "no match; Enter looks in folded rows");
}

void search_start(struct browser *browser, struct key_press press)
{
	const struct regex *current =
		press.key == '&' ? browser_step(browser)->options.pattern : browser->search.pattern;

	browser->search.earlier = current ? regex_copy(current) : NULL;
	browser->search.filters = press.key == '&';
	browser->search.origin = *selection(browser);
	prompt_open(browser, browser->search.filters ? "&" : "/", "", respond);
	update_hints(browser);
}

void search_step(struct browser *browser, struct key_press press)
{
	bool backward = press.key == 'N';

	if (browser->search.pattern)
		select_match(browser, *selection(browser) + !backward, backward);
	else
		browser_say(browser, "There is no search; / starts one");
}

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
