/*
 * The next few records in a source's window, with their shapes. They stay known while the reader
 * parses one of them in the usual way. A zeroed lookahead is empty.
 */
#ifndef UTIL_INPUT_FORMAT_TRACE_LOOKAHEAD_H
#define UTIL_INPUT_FORMAT_TRACE_LOOKAHEAD_H

#include "util/io/source.h"
#include "util/json/shapes.h"

struct lookahead {
	size_t next, nr_known; /* the records from `next` up to `nr_known` are recognised */
	size_t first_new;      /* the first record that the last lookahead_fill() recognised */
	size_t nr;
	struct sighting at[MOST_SIGHTINGS];

	/* These tell whether the reader took just one record, and whether it learnt a shape. */
	const char *resumption;
	uint64_t window_end;
	size_t nr_shapes;
};

/* Updates the lookahead from the window. Returns whether it has any record, recognised or not. */
bool lookahead_fill(struct lookahead *ahead, struct shapes *shapes, const struct source *source);

/*
 * Moves the source past the records before `stop`. `newlines` counts the newlines in and before
 * those records. Returns whether `stop` is a record too. If so, the window starts with that record,
 * for the reader to take.
 */
bool lookahead_pass(struct lookahead *ahead, const struct sighting *stop, uint64_t newlines,
		    struct source *source);

#endif
