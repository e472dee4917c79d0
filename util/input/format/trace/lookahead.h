/*
 * The next few records in a source's window, with their shapes. What was found of them is kept
 * while a reader takes one of them by itself. A zeroed lookahead has none.
 */
#ifndef UTIL_INPUT_FORMAT_TRACE_LOOKAHEAD_H
#define UTIL_INPUT_FORMAT_TRACE_LOOKAHEAD_H

#include "util/io/source.h"
#include "util/json/shapes.h"

struct lookahead {
	size_t next, nr_known; /* those from one up to the other are recognised */
	size_t first_new;      /* and those from this one on only since the last filling */
	size_t nr;
	struct sighting at[MOST_SIGHTINGS];

	/* These tell whether the reader took just one record, and whether it learnt a shape. */
	const char *resumption;
	uint64_t window_end;
	size_t nr_shapes;
};

/* Brings it up to date with the window. Returns whether it has a record, known or not. */
bool lookahead_fill(struct lookahead *ahead, struct shapes *shapes, const struct source *source);

/*
 * Moves the source past the records before `stop`, which have `newlines` in and before them.
 * Returns whether `stop` is a record too; the window then starts with it, for the reader to take.
 */
bool lookahead_pass(struct lookahead *ahead, const struct sighting *stop, uint64_t newlines,
		    struct source *source);

#endif
