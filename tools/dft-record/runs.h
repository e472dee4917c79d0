/*
 * Adds runs to the folder. A run enters the folder only once it has finished, so the folder never
 * holds half a run.
 */
#ifndef TOOLS_DFT_RECORD_RUNS_H
#define TOOLS_DFT_RECORD_RUNS_H

#include "tools/dft-record/manifest.h"
#include "tools/dft-record/perf/copies.h"
#include "tools/dft-record/recorder.h"

/* Set the first two, and zero the rest. */
struct runs {
	const struct plan *plan;
	struct manifest *manifest;

	struct perf perf;
	original_list originals;
	size_t nr_rounds;	  /* how many rounds are planned */
	double seconds[NR_SIDES]; /* how long each side's latest run took; 0 before the first */
};

/* Runs a side's command unrecorded. */
int runs_warm_up(struct runs *runs, int side, struct error *err);

/* Records both commands, starting with side `first`. A duet keeps both of its runs or neither. */
int runs_record_round(struct runs *runs, int first, struct error *err);

void runs_release(struct runs *runs);

#endif
