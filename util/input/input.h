/* An input is one path from the user, resolved to the files behind it and their format. */
#ifndef UTIL_INPUT_INPUT_H
#define UTIL_INPUT_INPUT_H

#include "util/input/reader.h"

struct input_file {
	char *path;
	uint64_t size;
	const struct reader *reader;
	const char *unusable; /* why a file that looks like one of the run's cannot be read */
};

struct input {
	const char *path;
	const struct reader *reader; /* for summaries, that of the run which they stand for */
	bool is_summary;
	ARRAY(struct input_file) files;
	struct source stream; /* stays open if the path is a pipe, which can be read only once */
	struct profile profile;
};

/*
 * Resolves a file, "-", or a directory. A directory is searched recursively for the one format
 * that its files match best; other files are left out, and so are copies of the same data.
 * `forced` may name the reader. `path` must outlive the input, which needs releasing either way.
 */
int input_open(struct input *input, const char *path, const struct reader *forced,
	       struct error *err);

void input_release(struct input *input);

#endif
