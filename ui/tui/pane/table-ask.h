/* The keys that change the table's order, columns, metric, sides and filters. */
#ifndef UI_TUI_PANE_TABLE_ASK_H
#define UI_TUI_PANE_TABLE_ASK_H

#include "ui/tui/browser.h"

extern const struct binding ask_keys[];

/* Orders the rows by a shown column, or reverses them if they are in its order already. */
void ask_order(struct browser *browser, const struct column *column);

#endif
