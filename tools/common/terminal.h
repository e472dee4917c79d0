/* What kind of terminal a standard stream is, if it is one. */
#ifndef TOOLS_COMMON_TERMINAL_H
#define TOOLS_COMMON_TERMINAL_H

#include <stdbool.h>

/* For a smart terminal: erases the line, and goes to its start. */
#define CLEAR_LINE "\r\033[K"

/* The width of the terminal on `fd`; 0 if `fd` is not a terminal. */
int terminal_width(int fd);

/* Is `fd` a terminal that takes control sequences? */
bool terminal_is_smart(int fd);

#endif
