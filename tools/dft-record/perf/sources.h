/* Keeps the source of the code that was sampled, so that a folder outlives the trees. */
#ifndef TOOLS_DFT_RECORD_PERF_SOURCES_H
#define TOOLS_DFT_RECORD_PERF_SOURCES_H

#include "tools/dft-record/manifest.h"

/*
 * Copies to FOLDER/sources each build's trusted source files of the functions that the manifest's
 * perf recordings have on their stacks. The runs are of use without them, so a failure only warns.
 */
void keep_sources(const struct manifest *manifest, const char *folder);

#endif
