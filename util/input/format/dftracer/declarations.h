/* The records that are no calls: they name hashes, and give ranks, the time unit and commands. */
#ifndef UTIL_INPUT_FORMAT_DFTRACER_DECLARATIONS_H
#define UTIL_INPUT_FORMAT_DFTRACER_DECLARATIONS_H

#include "util/input/format/dftracer/state.h"

int read_metadata(struct trace *trace, const struct trace_event *event, struct error *err);
int read_bookkeeping(struct trace *trace, const struct trace_event *event, struct error *err);

/* An undefined hash stands for itself, which at least keeps different things apart. */
struct span resolve_hash(struct hash_names *names, struct json_value hash);

static inline struct process_name process_of(const struct trace_event *event)
{
	return (struct process_name){ event->hhash.type ? event->hhash.text : event->hostname.text,
				      event->pid.text };
}

/* Empty if the event's process has declared none. */
struct span rank_of(const struct trace *trace, const struct trace_event *event);

void hash_names_release(struct hash_names *names);

#endif
