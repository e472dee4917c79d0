/* What an event is called, and what it means whichever way it was spelled. */
#ifndef UTIL_INPUT_FORMAT_PERF_EVENT_NAME_H
#define UTIL_INPUT_FORMAT_PERF_EVENT_NAME_H

#include "util/base/strbuf.h"

#include <linux/perf_event.h>

/* Adds a name for an event that was recorded without one. */
void event_name_from_attr(struct strbuf *out, const struct perf_event_attr *attr);

/*
 * Adds the usual name of what is counted, then the modifiers that change the count: "cycles:u"
 * for cpu_core/cpu-cycles,period=1000/upp. `attr` may be NULL, and overrules the name.
 */
void event_meaning(struct strbuf *out, struct span name, const struct perf_event_attr *attr);

/* The unit of the periods of an event with this meaning. */
const char *event_unit(const char *meaning);

#endif
