/*
 * An overlay takes over the keyboard for a while. It is a menu, a line of input or a page of text.
 */
#ifndef UI_TUI_OVERLAY_H
#define UI_TUI_OVERLAY_H

#include "ui/tui/canvas.h"
#include "ui/tui/key.h"

struct browser; /* only passed on to the callbacks */

enum overlay_kind {
	OVERLAY_NONE,
	OVERLAY_MENU,
	OVERLAY_PROMPT,
	OVERLAY_PAGE,
};

enum prompt_event {
	PROMPT_CHANGED,
	PROMPT_ACCEPTED,
	PROMPT_CANCELLED,
};

/* A zeroed overlay is closed. */
struct overlay {
	enum overlay_kind kind;
	const char *title;
	const char *hints;

	/* A page's text or a menu's items, and what each item stands for. */
	headline_list lines;
	ARRAY(size_t) values;
	size_t cursor, first_line;
	int y, rows; /* where they were last drawn */

	/* The menu is closed before this is called, so that it can open another. */
	void (*choose)(struct browser *browser, size_t value);

	/* A prompt's text. `respond` follows every key. */
	struct strbuf input;
	void (*respond)(struct browser *browser, enum prompt_event event);
};

void menu_open(struct overlay *overlay, const char *title,
	       void (*choose)(struct browser *browser, size_t value));
void menu_add(struct overlay *menu, size_t value, const char *name, const char *help);
void menu_select(struct overlay *menu, size_t value);

void prompt_open(struct overlay *overlay, const char *title, const char *hints,
		 void (*respond)(struct browser *browser, enum prompt_event event));

/* Takes over `lines`, and wraps them to `width`. */
void page_open(struct overlay *overlay, const char *title, headline_list lines, int width);

void overlay_handle(struct overlay *overlay, struct browser *browser, struct key_press press);

/* Draws a menu or a page in these rows. The first row has the title, unless it is the only row. */
void overlay_draw(struct overlay *overlay, struct canvas *canvas, int y, int rows,
		  const struct style *style);

void overlay_close(struct overlay *overlay);

#endif
