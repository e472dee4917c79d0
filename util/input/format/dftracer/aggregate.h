/* An aggregate is one record that stands for many calls. */
#ifndef UTIL_INPUT_FORMAT_DFTRACER_AGGREGATE_H
#define UTIL_INPUT_FORMAT_DFTRACER_AGGREGATE_H

#include "util/input/format/trace/event.h"

/* A numeric field over the calls of an aggregate. */
struct summary {
	number sum, min, max;
};

number aggregate_calls(const struct trace_event *event);

/* Does the record have the field? It overwrites `name`. */
bool aggregate_summary(const struct trace_event *event, const char *field, number nr_calls,
		       struct summary *out, struct strbuf *name);

#endif
