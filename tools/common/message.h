/* Messages on standard error, and the statuses that the programs exit with. */
#ifndef TOOLS_COMMON_MESSAGE_H
#define TOOLS_COMMON_MESSAGE_H

#include "util/base/error.h"

#include <stdbool.h>

enum exit_status {
	STATUS_DONE = 0,
	STATUS_GATE_TRIPPED = 1,
	STATUS_ERROR = 2,
};

/* These escape control characters. A text may continue on lines that are indented by two spaces. */
void report_error(const struct error *err);
void report_warning(const char *text);
void report_note(const char *text);

/* Selects UTF-8 for all text. Returns whether the user's own locale is UTF-8 as well. */
bool use_utf8(void);

/* If set, restores the terminal before a last message, which the browser's screen would hide. */
extern void (*leave_screen)(void);

#endif
