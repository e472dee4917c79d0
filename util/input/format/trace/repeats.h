/*
 * The fast path for DFTracer and Chrome traces. Most records repeat an earlier one in all but their
 * numbers. The reader takes the first of a kind as usual, and notes how it counted. The rest are
 * then counted in the same way, with no parsing, no filter and no lookup, and the reader never sees
 * them.
 */
#ifndef UTIL_INPUT_FORMAT_TRACE_REPEATS_H
#define UTIL_INPUT_FORMAT_TRACE_REPEATS_H

#include "util/input/format/trace/event.h"
#include "util/input/format/trace/recursion.h"

enum transfer {
	TRANSFER_NONE,
	TRANSFER_BYTES, /* ret counts bytes */
	TRANSFER_ITEMS, /* ret counts items of args.size bytes */
};

/* How a repeat writes `ts` and `dur`. */
enum time_notation {
	TIME_IN_WHOLES,
	TIME_IN_THOUSANDTHS, /* up to three decimals, of which the third is the unit */
};

struct repeats {
	/* The reader may change these at any time. */
	uint64_t era;	   /* adding to it outdates all notes */
	int64_t time_unit; /* in nanoseconds */
	int64_t earliest;  /* in that unit; a call that starts before it is no repeat */

	struct shapes shapes; /* the reader parses with these, so that they learn */

	struct sink *sink;
	struct recursion *recursion;
	enum time_notation notation;
	struct fast_path *path; /* NULL if the request allows none */
};

void repeats_init(struct repeats *repeats, struct sink *sink, struct recursion *recursion,
		  enum time_notation notation);

/*
 * Counts the repeats that the window starts with, if the request allows any, and moves the source
 * past them. The reader then takes the one record that follows.
 */
void repeats_pass(struct repeats *repeats, struct source *source);

/*
 * Notes that the record at which repeats_pass() last stopped was a timed call, and that these
 * arguments describe its whole effect. `thread` is from recursion_add(), or NO_ID.
 */
void repeats_note(struct repeats *repeats, uint32_t key, uint32_t thread, enum transfer transfer);

/* Notes that the record at which repeats_pass() last stopped had no effect. */
void repeats_ignore(struct repeats *repeats);

/* Adds the values that were held back to the hist, and releases `repeats`. */
void repeats_finish(struct repeats *repeats);

#endif
