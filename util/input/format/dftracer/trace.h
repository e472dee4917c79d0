/* Reads one DFTracer trace record by record, and hands each to the code for its kind. */
#ifndef UTIL_INPUT_FORMAT_DFTRACER_TRACE_H
#define UTIL_INPUT_FORMAT_DFTRACER_TRACE_H

#include "util/input/format/dftracer/state.h"

enum event_kind {
	KIND_UNKNOWN,
	KIND_METADATA,
	KIND_BOOKKEEPING,
	KIND_TIMED_CALL,
	KIND_AGGREGATE,
};

enum event_kind event_kind_of(const struct trace_event *event);

void trace_init(struct trace *trace, struct sink *sink, struct declared *declared);

/* As trace_event_next(), but accounts for the repeats that come first and does not give them. */
int next_new_event(struct trace *trace, struct source *source, struct trace_event *event,
		   struct error *err);

/* Accounts for a record of any kind. It fails only on a time unit that it does not know. */
int trace_add(struct trace *trace, const struct trace_event *event, struct error *err);

/* Completes the sink's hist, and releases the trace. */
void trace_finish(struct trace *trace);

#endif
