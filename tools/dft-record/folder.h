/* The folder that keeps the recordings, their logs, and the binaries that they need. */
#ifndef TOOLS_DFT_RECORD_FOLDER_H
#define TOOLS_DFT_RECORD_FOLDER_H

#include "util/base/error.h"
#include "util/base/span.h"

#include <stdbool.h>

/* Within the output folder, perf's cache of the binaries that the recordings need. */
#define BINARIES_FOLDER "binaries"

/* Beside it, copies of the files that have no build-id. */
#define COPIES_FOLDER "files"

/* And the source files of each build. */
#define SOURCES_FOLDER "sources"

/*
 * Makes `wanted`, which may exist only if empty, or else the first free dft-record.N, with a folder
 * for each side. Returns its path, which the caller frees; or NULL.
 */
char *folder_create(const char *wanted, struct error *err);

/* Removes a file, or a folder with all in it. */
void folder_remove(const char *path);

/*
 * perf caches a binary as a hard link, which a build that writes over the original would change.
 * Replaces each such link by a copy.
 */
int folder_own_binaries(const char *folder, struct error *err);

/* These make the folders of `path`, where the file appears whole; or return -1 with errno set. */
int folder_copy_file(int from, const char *path);
int folder_write_file(const char *path, struct span text);

/* If the folder's disk is full, puts that before the error and returns true. */
bool folder_blame_full_disk(const char *folder, struct error *err);

#endif
