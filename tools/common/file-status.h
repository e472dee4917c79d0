/* Tells which file a path leads to, whatever it is called. */
#ifndef TOOLS_COMMON_FILE_STATUS_H
#define TOOLS_COMMON_FILE_STATUS_H

#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* As stat(), but "-" is standard input. */
static inline int stat_input(const char *path, struct stat *status)
{
	return strcmp(path, "-") ? stat(path, status) : fstat(STDIN_FILENO, status);
}

static inline bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
