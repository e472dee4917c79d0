/* The header of perf.data, and the sections that it points at. */
#ifndef UTIL_INPUT_FORMAT_PERF_DATA_HEADER_H
#define UTIL_INPUT_FORMAT_PERF_DATA_HEADER_H

#include "util/input/format/perf/data/setup.h"
#include "util/io/source.h"

struct container {
	uint64_t data_size; /* or UNTIL_END */
	bool is_directory;  /* more records lie beside it, in data.0, data.1 and so on */
	const char *damage; /* or NULL */
};

/* True also for the kinds of perf.data that header_read() refuses by name. */
bool header_is_perf(struct span head);

/* Reads from the start of the source, and leaves it at the first record. */
int header_read(struct source *source, struct container *container, struct setup *setup,
		struct error *err);

#endif
