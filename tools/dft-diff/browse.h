/* Runs the interactive browser, and puts its questions to the engine. */
#ifndef TOOLS_DFT_DIFF_BROWSE_H
#define TOOLS_DFT_DIFF_BROWSE_H

#include "tools/dft-diff/task.h"

int browse(const struct task *task, struct engine *engine, struct table *table, bool colour,
	   struct error *err);

#endif
