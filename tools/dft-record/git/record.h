/* --git: records one command in two revisions. */
#ifndef TOOLS_DFT_RECORD_GIT_RECORD_H
#define TOOLS_DFT_RECORD_GIT_RECORD_H

#include "tools/dft-record/manifest.h"

/* As rounds_record(), but it makes the folder, and leaves the plan ready for the report. */
int git_record(struct plan *plan, struct manifest *manifest, struct error *err);

#endif
