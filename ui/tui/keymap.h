/* The one table of keys, from which dispatch, the hints and the help all follow. */
#ifndef UI_TUI_KEYMAP_H
#define UI_TUI_KEYMAP_H

#include "ui/tui/browser.h"

void keymap_dispatch(struct browser *browser, struct key_press press);

/* Adds the most useful keys for where the user is, each followed by two spaces. */
void keymap_hints(struct browser *browser, struct strbuf *out);

#endif
