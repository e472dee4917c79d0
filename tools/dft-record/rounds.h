/* Decides how many rounds are recorded, and in what order. */
#ifndef TOOLS_DFT_RECORD_ROUNDS_H
#define TOOLS_DFT_RECORD_ROUNDS_H

#include "tools/dft-record/manifest.h"

/* Fills the plan's folder, and a zeroed manifest, which lists the finished runs even on failure. */
int rounds_record(const struct plan *plan, struct manifest *manifest, struct error *err);

#endif
