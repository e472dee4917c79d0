/* What the readers of traces do for queries and for a comparison tree. */
#ifndef UTIL_INPUT_FORMAT_TRACE_MEMBER_H
#define UTIL_INPUT_FORMAT_TRACE_MEMBER_H

#include "util/input/format/trace/event.h"

#define MICROSECOND 1000

/* Zero it, and set all but `scratch` for each record. */
struct trace_record {
	const struct trace_event *event;

	/* In nanoseconds, or NAN; as computed, since the text may lack them. */
	number start, duration;
	struct strbuf scratch;
};

/*
 * A sink's `member`, for a `struct trace_record`. A name is tried at the top level and then within
 * args. `ts` and `dur` are in microseconds, whatever the trace's own unit.
 */
struct query_value trace_record_member(void *record, struct span name);

/* Notes the names of a call's args, for a request that lists them. */
void trace_list_args(struct sink *sink, const struct trace_event *event);

/* For a comparison tree, counts the thread and the file of the sink's current fields. */
void trace_count_resources(struct sink *sink, struct strbuf *scratch);

#endif
