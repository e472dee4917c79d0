/*
 * Takes the records of a recording from its file, or from all files of its directory, and hands
 * those of the kernel over in order of time.
 */
#ifndef UTIL_INPUT_FORMAT_PERF_DATA_RECORDING_H
#define UTIL_INPUT_FORMAT_PERF_DATA_RECORDING_H

#include "util/input/format/perf/data/header.h"
#include "util/input/format/perf/data/queue.h"
#include "util/input/sink.h"

/* Set the first three, and zero the rest. */
struct recording {
	struct sink *sink; /* hears of damage */
	struct audience audience;
	bool keeps_tails; /* all samples keep their stacks, and not only those that start waits */

	struct setup setup;
	struct container container;
	struct record_queue queue;
	ARRAY(struct part *) parts;
};

/* Reads the header into `setup`. Release the recording either way. */
int recording_open(struct recording *recording, struct source *source, struct error *err);

/* Reads all the records. Those that perf wrote about the recording go to `setup`. */
int recording_play(struct recording *recording, struct error *err);

void recording_release(struct recording *recording);

#endif
