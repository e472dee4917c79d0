#ifndef UI_TUI_PANE_LIST_H
#define UI_TUI_PANE_LIST_H

#include "ui/tui/pane.h"

/* Every pane, and then NULL. Within a section of the help, their keys come in this order. */
extern const struct pane_type *const all_panes[];

#endif
