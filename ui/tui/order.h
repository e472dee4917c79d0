/* Changes the order of the current step's rows. */
#ifndef UI_TUI_ORDER_H
#define UI_TUI_ORDER_H

#include "ui/tui/browser.h"

void order_by_column(struct browser *browser, const struct column *column);

/* Is this shown column the one that the rows are in order of? */
bool column_orders(const struct view *view, const struct column *column);

#endif
