/* Steps that narrow the question to one row, or regroup it by another key. */
#ifndef UI_TUI_DRILL_H
#define UI_TUI_DRILL_H

#include "ui/tui/browser.h"

/* A word or two for what Enter does to the selected row, or NULL. */
const char *drill_hint(struct browser *browser);

#endif
