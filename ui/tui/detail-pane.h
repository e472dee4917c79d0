/* The details of the selected row or frame, under a rule. They scroll if they do not fit. */
#ifndef UI_TUI_DETAIL_PANE_H
#define UI_TUI_DETAIL_PANE_H

#include "ui/tui/canvas.h"

struct browser;
struct regions;

/* A zeroed pane is closed. */
struct detail_pane {
	bool open;
	size_t first_line; /* stays as the selection moves, to follow one figure down the rows */
};

/* Wrapped to the screen; none if the pane is closed. The caller releases them. */
headline_list detail_pane_lines(struct browser *browser);

void detail_pane_draw(struct browser *browser, const headline_list *lines,
		      const struct regions *regions, struct canvas *canvas);

#endif
