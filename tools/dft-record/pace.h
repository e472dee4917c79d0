/* Says how far the recording is: in one line that rewrites itself, or in a log a line a run. */
#ifndef TOOLS_DFT_RECORD_PACE_H
#define TOOLS_DFT_RECORD_PACE_H

#include "util/base/compiler.h"

/* `seconds_left` is 0 if it is not known. */
void pace_show(double seconds_left, const char *format, ...) PRINTF(2, 3);

/* Makes room for a message. */
void pace_clear(void);

#endif
