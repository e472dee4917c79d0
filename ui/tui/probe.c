/* Apart from terminal.c because the macros of term.h take over names such as `lines`. */
#include "ui/tui/probe.h"

#include <curses.h>
#include <term.h>
#include <unistd.h>

FILE *tui_open_keyboard(void)
{
	return isatty(STDIN_FILENO) ? fdopen(dup(STDIN_FILENO), "r") : fopen("/dev/tty", "re");
}

const char *tui_obstacle(void)
{
	FILE *keyboard = isatty(STDOUT_FILENO) ? tui_open_keyboard() : NULL;
	int status;

	if (!keyboard)
		return "there is no terminal";
	fclose(keyboard);
	if (setupterm(NULL, STDOUT_FILENO, &status) != OK)
		return "the terminal is unknown (see TERM)";
	bool moves = cursor_address;

	del_curterm(cur_term);
	return moves ? NULL : "the terminal cannot move its cursor (see TERM)";
}
