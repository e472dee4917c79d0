/* Folds and unfolds what lies below the table's rows. Each says why, if it cannot. */
#ifndef UI_TUI_PANE_TABLE_FOLD_H
#define UI_TUI_PANE_TABLE_FOLD_H

#include "ui/tui/browser.h"

/* These act on the selected row. */
void fold_toggle(struct browser *browser);
void fold_open_below(struct browser *browser);
void fold_close(struct browser *browser);
void fold_switch_relation(struct browser *browser);

void fold_open_all(struct browser *browser);
void fold_close_all(struct browser *browser);

/* Unfolds the way from each entry to the nearest match below it whose key has no line yet. */
void fold_reveal(struct browser *browser, struct regex *pattern);

#endif
