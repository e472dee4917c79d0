/* Keeps the files that perf's cache cannot: binaries without a build-id, and the maps of JITs. */
#ifndef TOOLS_DFT_RECORD_PERF_COPIES_H
#define TOOLS_DFT_RECORD_PERF_COPIES_H

#include "util/base/array.h"
#include "util/base/error.h"

/* The files that were copied so far. A zeroed list is empty. */
typedef ARRAY(struct original) original_list;

/*
 * Copies those that a perf recording maps to FOLDER/files, under their absolute paths. A path has
 * room for one copy, so a file that changes between runs gets a warning, and loses its copy.
 */
int copies_keep(original_list *originals, const char *folder, const char *recording,
		struct error *err);

void copies_release(original_list *originals);

#endif
