/* Keeps the source of the code that was sampled, so that a folder outlives the trees. */
#ifndef TOOLS_DFT_RECORD_PERF_SOURCES_H
#define TOOLS_DFT_RECORD_PERF_SOURCES_H

#include "tools/dft-record/manifest.h"

/*
 * Finds the functions on the stacks of the manifest's perf recordings, and copies their trusted
 * source files to FOLDER/sources, for each build. The runs are useful without sources, so a failure
 * is only a warning.
 */
void keep_sources(const struct manifest *manifest, const char *folder);

#endif
