/*
 * The engine's other job: to reduce the files of one run to what a summary keeps. Several
 * processes can each read a share of the files, since profiles merge. A zeroed reduction is empty.
 */
#ifndef UTIL_ENGINE_REDUCTION_H
#define UTIL_ENGINE_REDUCTION_H

#include "util/input/format/summary/summary.h"
#include "util/input/input.h"
#include "util/symbol/store.h"

/* It borrows its strings. */
struct reduction_options {
	strlist paths;
	const char *keys;   /* as in a question, but '+' adds to what the first path kept */
	const char *format; /* NULL to detect it */
	const char *unit;
	const char *phase; /* as in a question; it adds the key */
	struct symbol_options symbol_files;
	size_t nr_threads;
	bool no_stacks;
	bool timelines;
	bool job_io;
};

struct reduction {
	struct summary_header header;
	struct input input; /* the files of all paths, as one run; or a share of them */
};

/* Finds the files and chooses the keys. It needs releasing even after an error. */
int reduction_open(struct reduction *reduction, const struct reduction_options *options,
		   struct error *err);

/*
 * Fills the input's profile. An empty or damaged profile is no error here, since it may be only a
 * part of the run.
 */
int reduction_read(struct reduction *reduction, const struct reduction_options *options,
		   struct error *err);

void reduction_release(struct reduction *reduction);

#endif
