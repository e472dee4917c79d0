/* A file that appears whole or not at all. A device or a pipe is simply written to. */
#ifndef TOOLS_COMMON_ATOMIC_FILE_H
#define TOOLS_COMMON_ATOMIC_FILE_H

#include "util/base/error.h"

#include <stdio.h>

struct atomic_file {
	FILE *stream;
	const char *path;
	char *target, *temporary; /* NULL for a device or a pipe */
};

/* `path` must outlive the file. After success, atomic_file_commit() must follow. */
int atomic_file_open(struct atomic_file *file, const char *path, struct error *err);

/* Puts the file in place, unless a write failed. A pipe whose reader left early is no error. */
int atomic_file_commit(struct atomic_file *file, struct error *err);

#endif
