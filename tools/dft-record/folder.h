/* The folder that keeps the recordings, their logs, and the binaries that they need. */
#ifndef TOOLS_DFT_RECORD_FOLDER_H
#define TOOLS_DFT_RECORD_FOLDER_H

#include "util/base/error.h"
#include "util/base/span.h"

#include <stdbool.h>

/* Within the output folder, perf's cache of the binaries that the recordings need. */
#define BINARIES_FOLDER "binaries"

/* Within the output folder, copies of the files that have no build-id. */
#define COPIES_FOLDER "files"

/* Within the output folder, the source files of each build. */
#define SOURCES_FOLDER "sources"

/*
 * Makes the output folder, with a folder for each side in it. The output folder is `wanted`, which
 * must be new or empty, or by default the first free dft-record.N. Returns its path, which the
 * caller frees, or NULL after an error.
 */
char *folder_create(const char *wanted, struct error *err);

/* Removes a file, or a folder with all in it. */
void folder_remove(const char *path);

/*
 * perf caches a binary as a hard link, which a build that writes over the original would change.
 * Replaces each such link by a copy.
 */
int folder_own_binaries(const char *folder, struct error *err);

/*
 * These create any missing folders of `path`, and write the file so that it appears whole or not at
 * all. On failure they return -1 with errno set.
 */
int folder_copy_file(int from, const char *path);
int folder_write_file(const char *path, struct span text);

/* If the folder's disk is full, says so at the start of the error and returns true. */
bool folder_blame_full_disk(const char *folder, struct error *err);

#endif
