/* --bisect: narrows a regression to its commit. Documentation/reference/git.md gives the method. */
#ifndef TOOLS_DFT_RECORD_GIT_BISECT_H
#define TOOLS_DFT_RECORD_GIT_BISECT_H

#include "tools/dft-record/git/repository.h"
#include "tools/dft-record/manifest.h"

/*
 * The first and the last revision must be built already. Afterwards the plan and the manifest are
 * ready for a report. That report compares the guilty commit with its parent, or the two ends of
 * the range if nothing got worse between them.
 */
int bisect(struct repository *repository, struct plan *plan, struct manifest *manifest,
	   struct error *err);

#endif
