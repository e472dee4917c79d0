/* The keys that unfold a row, narrow the question to it, or regroup it by another key. */
#ifndef UI_TUI_PANE_TABLE_DRILL_H
#define UI_TUI_PANE_TABLE_DRILL_H

#include "ui/tui/browser.h"

extern const struct binding drill_keys[];

/* Opens the selected row in the likeliest way. */
void drill_in(struct browser *browser);

/* A word or two for what drill_in() would do, or NULL. */
const char *drill_hint(const struct browser *browser);

#endif
