/* Runs the browser on the terminal, with ncurses. */
#ifndef UI_TUI_TERMINAL_H
#define UI_TUI_TERMINAL_H

#include "ui/tui/host.h"
#include "ui/tui/probe.h"

/*
 * Returns when the user leaves. Keys come from the terminal even if standard input is not one.
 * The terminal is restored on return, on a fatal signal and on quick_exit().
 */
int tui_run(struct table *table, const struct view_options *options, const struct tui_host *host,
	    bool colour, struct error *err);

/* For a program that must end while the browser runs. At other times it does nothing. */
void tui_restore_terminal(void);

#endif
