/* Resolves a path from the user to an input: the files behind it and their format. */
#ifndef UTIL_INPUT_INPUT_H
#define UTIL_INPUT_INPUT_H

#include "util/input/formats.h"

/*
 * Resolves a file, "-", or a directory. A directory is searched recursively for the one format
 * that its files match best; other files are left out, and so are copies of the same data.
 * load_check() warns of those that are plainly data of another format.
 * `forced` may name the reader. `path` must outlive the input, which needs releasing either way.
 */
int input_open(struct input *input, const char *path, const struct reader *forced,
	       struct error *err);

void input_release(struct input *input);

#endif
