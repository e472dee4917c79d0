/*
 * Works out where each call of a file belongs in the run: its input file, rank and phase, and
 * whether it lies in the chosen times.
 */
#ifndef UTIL_INPUT_FORMAT_TRACE_PLACE_H
#define UTIL_INPUT_FORMAT_TRACE_PLACE_H

#include "util/input/format/trace/schedule.h"

struct trace_place {
	const struct input_file *file;
	struct span name;		 /* of the file, within its run's directory */
	struct span rank;		 /* the rank that `name` holds */
	const struct schedule *schedule; /* NULL unless the request needs one */

	/* Of the last call. */
	struct strbuf process, last_process, phase_text;
	uint32_t owner;
	size_t phase;
};

void place_init(struct trace_place *place, const struct input *input, const struct input_file *file,
		const struct schedule *schedule);

/*
 * Completes the sink's fields, once the reader has set the rank that was declared. `start` is in
 * nanoseconds as the file counts them, or NAN.
 */
void place_call(struct sink *sink, struct process_name process, number start);

/* Adds a span to the file's survey if it is a phase, and returns whether it is. */
bool note_phase(struct sink *sink, struct process_name process, struct span name, number start,
		number duration);

void place_release(struct trace_place *place);

#endif
