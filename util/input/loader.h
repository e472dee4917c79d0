/* Reads the files of several inputs on all cores. The result does not depend on how many. */
#ifndef UTIL_INPUT_LOADER_H
#define UTIL_INPUT_LOADER_H

#include "util/input/input.h"

struct load_progress {
	uint64_t bytes_done, bytes; /* as stored; `bytes` leaves out pipes */
	size_t files_done, files;
};

struct load_options {
	const struct request *request;
	size_t nr_threads; /* 0 for one a CPU */
	bool strict;	   /* damage is an error, not a warning */
	bool unchecked; /* the inputs are parts of a run, and load_check() is left to the caller */

	/* If set, each input's runs go to it as soon as they are complete. */
	struct store *store;

	/* If set, called on the caller's thread about ten times a second. */
	void (*show_progress)(void *context, const struct load_progress *progress);
	void *context;
};

/*
 * Fills each input's profile. An input with no usable record is an error. If the request needs a
 * trace's phases or times, the trace is read twice, unless an earlier call has read it.
 */
int load_inputs(struct input *inputs, size_t nr_inputs, const struct load_options *options,
		struct error *err);

/* Fails if the profile has no usable record. Makes its damage a warning or an error. */
int load_check(struct input *input, bool strict, struct error *err);

#endif
