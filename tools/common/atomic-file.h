/* A file that appears whole or not at all. A device or a pipe is simply written to. */
#ifndef TOOLS_COMMON_ATOMIC_FILE_H
#define TOOLS_COMMON_ATOMIC_FILE_H

#include "util/base/error.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>

struct atomic_file {
	FILE *stream;
	const char *path;
	char *target, *temporary; /* NULL for a device or a pipe */
};

/* `path` must outlive the file. After success, atomic_file_commit() must follow. */
int atomic_file_open(struct atomic_file *file, const char *path, struct error *err);

/* Puts it in place, unless any write failed. */
int atomic_file_commit(struct atomic_file *file, struct error *err);

static inline bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
