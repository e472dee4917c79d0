/* Reads what has been recorded so far, each time in a process of its own. */
#ifndef TOOLS_DFT_RECORD_LOOK_H
#define TOOLS_DFT_RECORD_LOOK_H

#include "tools/dft-record/plan.h"

/* Reads one run, so that broken stacks or a wrong format show before the long wait. */
int look_at_run(const struct plan *plan, const char *path, struct error *err);

/* Judges the folder as the report will: is neither a total nor a large row unclear? */
int look_at_folder(const struct plan *plan, bool *conclusive, struct error *err);

#endif
