/* Decides how many rounds are recorded, and in what order. */
#ifndef TOOLS_DFT_RECORD_ROUNDS_H
#define TOOLS_DFT_RECORD_ROUNDS_H

#include "tools/dft-record/runs.h"

/* Fills the plan's folder, and a zeroed manifest, which lists the finished runs even on failure. */
int rounds_record(const struct plan *plan, struct manifest *manifest, struct error *err);

/*
 * The steps of rounds_record(), for a caller that decides for itself when to stop. rounds_begin()
 * probes perf and does the warm-up runs.
 */
int rounds_begin(struct runs *runs, struct error *err);
int rounds_extend(struct runs *runs, size_t nr_rounds, struct error *err);

/*
 * Keeps the sources, and releases `runs`. Call it last, or else the memory that it takes would
 * count in the peak memory of later runs.
 */
void rounds_end(struct runs *runs);

#endif
