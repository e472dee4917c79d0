/*
 * Shows how far the recording is. A terminal gets one line that is rewritten, and a log gets a line
 * for each run.
 */
#ifndef TOOLS_DFT_RECORD_PACE_H
#define TOOLS_DFT_RECORD_PACE_H

#include "util/base/compiler.h"

/* `seconds_left` is 0 if it is not known. */
void pace_show(double seconds_left, const char *format, ...) PRINTF(2, 3);

/* Stops writing a line for each run to a log, for when there will be too many runs. */
void pace_spare_logs(void);

/* Prints a line that stays. It may hold text from outside. */
void pace_tell(const char *format, ...) PRINTF(1, 2);

/* Makes room for a message. */
void pace_clear(void);

#endif
