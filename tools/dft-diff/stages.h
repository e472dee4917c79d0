/* What each stage of a command took, for --stats. A zeroed `struct stages` has not started. */
#ifndef TOOLS_DFT_DIFF_STAGES_H
#define TOOLS_DFT_DIFF_STAGES_H

#include "util/base/strlist.h"

#include <stdint.h>

struct stages {
	double since;
	strlist lines;
};

void stages_start(struct stages *stages);

/* Ends a stage, which began where the last one ended. A figure of 0 is left out. */
void stages_end(struct stages *stages, const char *name, uint64_t bytes, uint64_t count,
		const char *noun);

/* On standard error. */
void stages_report(const struct stages *stages);

void stages_release(struct stages *stages);

#endif
