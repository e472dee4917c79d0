/* Folds and unfolds the table's rows. If a function cannot do so, it tells the user why. */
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

/* Unfolds each entry down to its nearest match, ignoring matches whose key is shown already. */
void fold_reveal(struct browser *browser, struct regex *pattern);

#endif
