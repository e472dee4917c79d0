/*
 * The state of the interactive browser. keymap_handle() changes it by a key, and screen_draw()
 * turns it into a canvas. Neither needs a terminal: only terminal.c and probe.c know ncurses.
 */
#ifndef UI_TUI_BROWSER_H
#define UI_TUI_BROWSER_H

#include "ui/tui/overlay.h"
#include "ui/tui/pane.h"
#include "ui/tui/step.h"

/* A zeroed search is off. */
struct search {
	struct regex *pattern; /* or NULL */
	bool fuzzy, match_case;
	bool filters;	       /* the prompt is for a filter */
	size_t origin;	       /* the selection when the prompt opened */
	struct regex *earlier; /* what cancelling the prompt brings back */
};

struct browser {
	const struct tui_host *host;
	struct progress_display progress;
	int width, height;

	ARRAY(struct step *) steps; /* the last is on the screen */
	ARRAY(struct pane) panes;
	struct overlay overlay;
	struct search search;
	field_set empty_fields; /* fields that turned out to be empty in every record */

	struct key_press press; /* the one that is being handled */
	struct strbuf message;	/* until the next key; escaped */
	struct strbuf failure;	/* until Esc or the next load; escaped */
	bool drops_typeahead;	/* discard the keys typed ahead, since their step failed to load */
	bool done;
};

/* `panes` ends with NULL, and one of them starts open. The table must outlive the browser. */
void browser_init(struct browser *browser, const struct pane_type *const *panes,
		  struct table *table, const struct view_options *options,
		  const struct tui_host *host);
void browser_release(struct browser *browser);

static inline struct step *browser_step(const struct browser *browser)
{
	return array_last(&browser->steps);
}

static inline struct view *browser_view(const struct browser *browser)
{
	return &browser_step(browser)->view;
}

void browser_say(struct browser *browser, const char *format, ...) PRINTF(2, 3);

/*
 * Shows why a load failed. This stays longer than a message, since the user may have looked away.
 */
void browser_fail(struct browser *browser, const struct error *err);

/* The type must be one of the browser's. */
struct pane *browser_pane(const struct browser *browser, const struct pane_type *type);
struct pane *browser_front(const struct browser *browser);

/* The cursor of the pane in front. */
static inline struct pane_cursor browser_cursor(const struct browser *browser)
{
	return browser_front(browser)->type->cursor(browser);
}

void browser_open(struct browser *browser, const struct pane_type *type);
void browser_close(struct browser *browser, const struct pane_type *type);

/* Closes the panes that cover the browser's starting pane. */
void browser_show_steps(struct browser *browser);

/* Call this after changing the current step's options. */
void browser_rebuild(struct browser *browser);

void browser_show_table(struct browser *browser, struct table *table);

/* Adds a step that was just loaded. If it is NULL, shows why and returns false. */
bool browser_push(struct browser *browser, struct step *step, const struct error *err);

/* Adds a step with the lines of a function. False, after showing why, if there are none. */
bool browser_annotate(struct browser *browser, const char *function);

/* Says that no metric has call stacks, and how to get them. */
void browser_explain_no_stacks(struct browser *browser);

/*
 * If the current metric has no call stacks, moves to a metric that has. Returns false if there is
 * none. In that case, or if all stacks are one frame deep, it tells the user how to get stacks.
 */
bool browser_use_stacks(struct browser *browser);

#endif
