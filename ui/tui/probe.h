/* Finds out whether there is a terminal that the browser can use. */
#ifndef UI_TUI_PROBE_H
#define UI_TUI_PROBE_H

#include <stdio.h>

/* Standard input if that is a terminal, or else the process's own; or NULL. */
FILE *tui_open_keyboard(void);

/* NULL if the browser can run; otherwise why not. */
const char *tui_obstacle(void);

#endif
