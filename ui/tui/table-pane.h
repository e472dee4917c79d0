/* The table on the screen. Its figures scroll sideways by whole columns, beside fixed names. */
#ifndef UI_TUI_TABLE_PANE_H
#define UI_TUI_TABLE_PANE_H

#include "ui/tui/browser.h"

void table_pane_draw(struct browser *browser, const struct regions *regions, struct canvas *canvas);

#endif
