/* Keys a trace's calls, and accumulates their times, bytes and failures. */
#ifndef UTIL_INPUT_FORMAT_DFTRACER_CALLS_H
#define UTIL_INPUT_FORMAT_DFTRACER_CALLS_H

#include "util/input/format/dftracer/state.h"

void add_timed_call(struct trace *trace, const struct trace_event *event);

/* Returns false for a counter sample or a damaged aggregate, which stand for no calls. */
bool add_aggregate(struct trace *trace, const struct trace_event *event);

/* Adds the event's process and host to the run's facts, as the two above do. */
void note_process(struct trace *trace, const struct trace_event *event);

#endif
