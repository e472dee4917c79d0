/* Keeps the files that perf's cache cannot: binaries without a build-id, and the maps of JITs. */
#ifndef TOOLS_DFT_RECORD_PERF_COPIES_H
#define TOOLS_DFT_RECORD_PERF_COPIES_H

#include "util/base/array.h"
#include "util/base/error.h"

/* The files that were copied so far. A zeroed list is empty. */
typedef ARRAY(struct original) original_list;

/*
 * Copies each such file that a perf recording maps into FOLDER/files, under its absolute path.
 * There can be only one copy for a path, so a file that changes between runs loses its copy, with a
 * warning.
 */
int copies_keep(original_list *originals, const char *folder, const char *recording,
		struct error *err);

void copies_release(original_list *originals);

#endif
