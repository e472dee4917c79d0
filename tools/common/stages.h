/* What each stage of a command took, for --stats. */
#ifndef TOOLS_COMMON_STAGES_H
#define TOOLS_COMMON_STAGES_H

#include <stdint.h>

/* Prints a line on standard error. A figure of 0 is left out. */
void report_stage(const char *name, double seconds, uint64_t bytes, uint64_t count,
		  const char *noun);

#endif
