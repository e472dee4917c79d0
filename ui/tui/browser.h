/*
 * The state of the interactive browser. A key goes in and the state changes; drawing turns the
 * state into a canvas. Neither needs a terminal: only terminal.c and probe.c know ncurses.
 */
#ifndef UI_TUI_BROWSER_H
#define UI_TUI_BROWSER_H

#include "ui/tui/detail-pane.h"
#include "ui/tui/flame-pane.h"
#include "ui/tui/host.h"
#include "ui/tui/overlay.h"
#include "ui/tui/search.h"
#include "ui/tui/step.h"

struct browser {
	const struct tui_host *host;
	struct progress_display progress;
	int width, height;

	ARRAY(struct step *) steps; /* the last is on the screen */
	struct flame_pane flame;    /* shown in place of the table while it is open */
	struct detail_pane detail;
	struct overlay overlay;
	struct search search;
	field_set empty_fields; /* that a reading has shown no record to have */
	size_t chosen_base;	/* between the two menus that choose a pair of sides */

	struct strbuf message; /* until the next key; escaped */
	bool done;
};

/* The rows of the screen, from the top. The status and the hints take the last two. */
struct regions {
	int header_rows;
	int body_y, body_rows;	   /* the table, with its titles, or the flame graph */
	int detail_y, detail_rows; /* with their rule; no more rows than they fill */
};

/* The table's comparison must outlive the browser. */
void browser_init(struct browser *browser, struct table *table, const struct view_options *options,
		  const struct tui_host *host);
void browser_handle(struct browser *browser, struct key_press press);
void browser_draw(struct browser *browser, struct canvas *canvas);
void browser_release(struct browser *browser);

/* The rest is for the parts of the browser. */
static inline struct step *browser_step(const struct browser *browser)
{
	return array_last(&browser->steps);
}

void browser_say(struct browser *browser, const char *format, ...) PRINTF(2, 3);

/* Follows a change of the current step's table or options. */
void browser_rebuild(struct browser *browser);

/* Moves to the metric that has call stacks, if this one has none. Says so if none has. */
bool browser_use_stacks(struct browser *browser);

struct regions browser_regions(struct browser *browser);

#endif
