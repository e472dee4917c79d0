/* Tries perf on a program that does nothing, to tell its troubles from the command's. */
#ifndef TOOLS_DFT_RECORD_PERF_PROBE_H
#define TOOLS_DFT_RECORD_PERF_PROBE_H

#include "tools/dft-record/recorder.h"

/*
 * Fills a zeroed `perf`. If perf is missing or not permitted, this warns and leaves `works` false.
 * It is an error if perf works, but not with the plan's options.
 */
int probe_perf(const struct plan *plan, struct perf *perf, struct error *err);

#endif
