#include "ui/tui/browser.h"

#include "ui/tui/keymap.h"
#include "util/base/text.h"

void browser_init(struct browser *browser, struct table *table, const struct view_options *options,
		  const struct tui_host *host)
{
	size_t nr_warnings = table->comparison->warnings.nr;

	*browser = (struct browser){ .host = host };
	array_push(&browser->steps, step_new(table, options_copy(options)));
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

void browser_rebuild(struct browser *browser)
{
	step_rebuild(browser_step(browser));
	flame_pane_refresh(browser);
}

bool browser_use_stacks(struct browser *browser)
{
	struct step *step = browser_step(browser);
	struct table *table =
		step->table->calls ? step->table : comparison_table_with_stacks(step->comparison);

	if (!table) {
		browser_say(browser, "There are no call stacks");
	} else if (table != step->table) {
		step_show_table(step, table);
		browser_say(browser, "Showing %s, which has the call stacks", table->metric.name);
	}
	return table;
}

void browser_handle(struct browser *browser, struct key_press press)
{
	strbuf_reset(&browser->message);
	if (browser->overlay.kind)
		overlay_handle(browser, press);
	else
		keymap_dispatch(browser, press);
}

void browser_release(struct browser *browser)
{
	flame_pane_release(&browser->flame);
	overlay_close(&browser->overlay);
	search_clear(&browser->search);
	regex_free(browser->search.earlier);
	while (browser->steps.nr)
		step_free(browser->steps.at[--browser->steps.nr]);
	array_release(&browser->steps);
	strbuf_release(&browser->message);
}
