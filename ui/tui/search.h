/* Incremental search in the pane that is in front, and the filter that shares its prompt. */
#ifndef UI_TUI_SEARCH_H
#define UI_TUI_SEARCH_H

#include "ui/tui/browser.h"

extern const struct binding search_keys[];

/* Asks for a pattern that the current step's entries must match. */
void search_start_filter(struct browser *browser);

/*
 * If `name` matches, highlights the match in `shown`, which is the name as it is on the screen. If
 * the match is not visible there, highlights all of `shown`.
 */
void search_highlight(const struct search *search, const char *name, struct span shown,
		      struct canvas *canvas, int y, int x);

void search_clear(struct search *search);

#endif
