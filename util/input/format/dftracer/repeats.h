/*
 * The fast path. Most calls repeat an earlier one in all but their numbers. The shape that they
 * share keeps a note of its key, so that a repeat needs no parsing, no filter and no lookup.
 */
#ifndef UTIL_INPUT_FORMAT_DFTRACER_REPEATS_H
#define UTIL_INPUT_FORMAT_DFTRACER_REPEATS_H

#include "util/input/format/dftracer/state.h"
#include "util/input/format/dftracer/transfer.h"

/* If the request allows notes, chooses the values of a record that they depend on. */
void repeats_prepare(struct trace *trace);

/* Follows a timed call. `transfer` says how its result counted, if it did. */
void repeats_note(struct trace *trace, const struct trace_event *event, uint32_t key,
		  enum transfer transfer);

/* As trace_event_next(), but accounts for the repeats that come first and does not give them. */
int next_new_event(struct trace *trace, struct source *source, struct trace_event *event,
		   struct error *err);

/* Gives the hist what was held back. */
void repeats_finish(struct trace *trace);

/* Tells a record's thread from others by its own text, as a repeat and a piece of a file must. */
struct span thread_as_written(struct trace *trace, const struct json_value *slots);

#endif
