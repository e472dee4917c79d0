#include "ui/tui/browser.h"

#include "ui/report/about.h"
#include "util/base/alloc.h"
#include "util/base/text.h"

void browser_init(struct browser *browser, const struct pane_type *const *panes,
		  struct table *table, const struct view_options *options,
		  const struct tui_host *host)
{
	*browser = (struct browser){ .host = host };
	array_push(&browser->steps, step_new(table, options_copy(options)));
	browser_step(browser)->focus.nr_slowest = host->nr_slowest;
	for (; *panes; panes++)
		array_push(&browser->panes,
			   (struct pane){ .type = *panes,
					  .state = must_calloc((*panes)->state_size, 1),
					  .opened = (*panes)->starts_open });
	size_t nr_warnings = about_nr_warnings(browser_view(browser));

	if (nr_warnings)
		browser_say(browser, "%zu warning%s: press i", nr_warnings,
			    nr_warnings > 1 ? "s" : "");
}

void browser_say(struct browser *browser, const char *format, ...)
{
	struct strbuf raw = { 0 };
	va_list arguments;

	va_start(arguments, format);
	strbuf_vaddf(&raw, format, arguments);
	va_end(arguments);
	strbuf_reset(&browser->message);
	text_escape(&browser->message, strbuf_span(&raw));
	strbuf_release(&raw);
}

void browser_fail(struct browser *browser, const struct error *err)
{
	strbuf_reset(&browser->failure);
	text_escape(&browser->failure, span_of(err->message));
	browser->drops_typeahead = true;
}

struct pane *browser_pane(const struct browser *browser, const struct pane_type *type)
{
	struct pane *pane = browser->panes.at;

	while (pane->type != type)
		pane++;
	return pane;
}

static size_t height_in_pile(const struct pane *pane)
{
	return pane->type->measure ? 0 : pane->opened;
}

struct pane *browser_front(const struct browser *browser)
{
	struct pane *front = browser->panes.at;

	for (size_t i = 1; i < browser->panes.nr; i++)
		if (height_in_pile(&browser->panes.at[i]) > height_in_pile(front))
			front = &browser->panes.at[i];
	return front;
}

void browser_open(struct browser *browser, const struct pane_type *type)
{
	browser_pane(browser, type)->opened = browser_front(browser)->opened + 1;
}

void browser_close(struct browser *browser, const struct pane_type *type)
{
	struct pane *pane = browser_pane(browser, type);

	if (pane->opened && type->close)
		type->close(pane->state);
	pane->opened = 0;
}

void browser_show_steps(struct browser *browser)
{
	while (!browser_front(browser)->type->starts_open)
		browser_close(browser, browser_front(browser)->type);
}

static void refresh_panes(struct browser *browser)
{
	array_for_each(pane, &browser->panes)
		if (pane->opened && pane->type->refresh)
			pane->type->refresh(browser);
}

void browser_rebuild(struct browser *browser)
{
	step_rebuild(browser_step(browser));
	refresh_panes(browser);
}

void browser_show_table(struct browser *browser, struct table *table)
{
	step_show_table(browser_step(browser), table);
	refresh_panes(browser);
}

bool browser_push(struct browser *browser, struct step *step, const struct error *err)
{
	strbuf_reset(&browser->failure);
	if (step)
		array_push(&browser->steps, step);
	else
		browser_fail(browser, err);
	return step;
}

bool browser_annotate(struct browser *browser, const char *function)
{
	struct error err;
	struct step *step = step_annotate(browser_step(browser), function, browser->host,
					  &browser->progress, &err);

	return browser_push(browser, step, &err);
}

void browser_explain_no_stacks(struct browser *browser)
{
	if (about_has_callers(&browser->steps.at[0]->view))
		browser_say(browser,
			    "These rows have no call stacks; Esc goes back to some that do");
	else
		browser_say(browser, "There are no call stacks; %s", browser->host->stack_advice);
}

bool browser_use_stacks(struct browser *browser)
{
	const struct view *view = browser_view(browser);
	struct table *table = view_table_with_stacks(view);

	if (!about_has_callers(view))
		browser_explain_no_stacks(browser);
	if (table && !view_has_stacks(view)) {
		browser_show_table(browser, table);
		browser_say(browser, "Showing %s, which has the call stacks", about_metric(view));
	}
	return table;
}

void browser_release(struct browser *browser)
{
	array_for_each(pane, &browser->panes) {
		browser_close(browser, pane->type);
		free(pane->state);
	}
	array_release(&browser->panes);
	overlay_close(&browser->overlay);
	regex_free(browser->search.pattern);
	regex_free(browser->search.earlier);
	while (browser->steps.nr)
		step_free(browser->steps.at[--browser->steps.nr]);
	array_release(&browser->steps);
	strbuf_release(&browser->message);
	strbuf_release(&browser->failure);
}
