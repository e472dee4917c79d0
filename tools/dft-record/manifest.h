/* The folder's record.json: the finished runs, and what each cost. dft-diff reads it. */
#ifndef TOOLS_DFT_RECORD_MANIFEST_H
#define TOOLS_DFT_RECORD_MANIFEST_H

#include "tools/dft-record/plan.h"
#include "util/engine/record-folder.h"

/* A zeroed manifest is empty. */
struct manifest {
	ARRAY(struct recorded_run) runs[NR_SIDES]; /* their paths are relative to the folder */
	bool off_cpu;
	size_t look; /* which look at the results a report on these runs is; 0 without --budget */
};

/* Replaces the file in one step. */
int manifest_write(const struct manifest *manifest, const struct plan *plan, struct error *err);

void manifest_release(struct manifest *manifest);

#endif
