/* Says how far the recording is: in one line that rewrites itself, or in a log a line a run. */
#ifndef TOOLS_DFT_RECORD_PACE_H
#define TOOLS_DFT_RECORD_PACE_H

#include "util/base/compiler.h"

/* `seconds_left` is 0 if it is not known. */
void pace_show(double seconds_left, const char *format, ...) PRINTF(2, 3);

/* From now on a log gets no line a run, since there will be too many. */
void pace_spare_logs(void);

/* Prints a line that stays. It may hold text from outside. */
void pace_tell(const char *format, ...) PRINTF(1, 2);

/* Makes room for a message. */
void pace_clear(void);

#endif
