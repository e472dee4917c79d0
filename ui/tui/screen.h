/* Divides the screen among the panes, and draws the header above them and the status below. */
#ifndef UI_TUI_SCREEN_H
#define UI_TUI_SCREEN_H

#include "ui/tui/browser.h"

/* Also tells each pane where it is, which the next key or click goes by. */
void screen_draw(struct browser *browser, struct canvas *canvas);

/* Replaces the status line. Two spaces end a phrase, and the last ones go if they do not fit. */
void screen_draw_status(struct canvas *canvas, struct span text);

#endif
