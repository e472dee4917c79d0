/* A nameless temporary copy of a pipe, which unlike the pipe can be read again. */
#ifndef UTIL_IO_SPOOL_H
#define UTIL_IO_SPOOL_H

#include "util/base/error.h"

#include <stdbool.h>
#include <stdio.h>

/* A zeroed spool is empty. */
struct spool {
	FILE *file;
	char *path; /* by which this process can open it */
};

bool spool_is_needed(const char *path);

/* "-" is standard input. The spool needs releasing even after an error. */
int spool_fill(struct spool *spool, const char *path, struct error *err);
void spool_release(struct spool *spool);

#endif
