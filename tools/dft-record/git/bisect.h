/* --bisect: narrows a regression to its commit. Documentation/reference/git.md gives the method. */
#ifndef TOOLS_DFT_RECORD_GIT_BISECT_H
#define TOOLS_DFT_RECORD_GIT_BISECT_H

#include "tools/dft-record/git/repository.h"
#include "tools/dft-record/manifest.h"

/*
 * The first revision and the last must be built. Leaves the plan and the manifest for the report:
 * on the guilty commit and its parent, or on the ends if nothing is worse between them.
 */
int bisect(struct repository *repository, struct plan *plan, struct manifest *manifest,
	   struct error *err);

#endif
