/* Dispatch, the hints and the help all follow from the bindings of the browser and its panes. */
#ifndef UI_TUI_KEYMAP_H
#define UI_TUI_KEYMAP_H

#include "ui/tui/browser.h"

void keymap_handle(struct browser *browser, struct key_press press);

/* Adds the most useful keys for where the user is, each followed by two spaces. */
void keymap_hints(const struct browser *browser, struct strbuf *out);

#endif
