/* Divides the screen among the panes, and draws the header above them and the status below. */
#ifndef UI_TUI_SCREEN_H
#define UI_TUI_SCREEN_H

#include "ui/tui/browser.h"

/* Draws the screen, and notes where each pane is, for handling the next key or click. */
void screen_draw(struct browser *browser, struct canvas *canvas);

/*
 * Replaces the status line. `text` is phrases separated by two spaces, and the last phrases are
 * dropped if they do not fit.
 */
void screen_draw_status(struct canvas *canvas, struct span text);

#endif
