/*
 * Events that wait for a later one, as the beginning of a span does: a stack for each identity.
 * Memory follows the number of open spans, not of identities ever seen. A zeroed set is empty.
 */
#ifndef UTIL_INPUT_FORMAT_CHROME_PENDING_H
#define UTIL_INPUT_FORMAT_CHROME_PENDING_H

#include "util/base/dict.h"
#include "util/input/format/trace/event.h"

struct pending {
	struct dict identities;
	ARRAY(struct waiting *) latest; /* by id in `identities` */
	struct waiting *popped;
	size_t nr;
	uint64_t nr_pushed;
};

/* Copies the event. `time` is any number that orders it among the others; it may be NAN. */
void pending_push(struct pending *pending, struct span identity, const struct trace_event *event,
		  number time);

/* The time of the latest event with this identity, or NAN. */
number pending_time(const struct pending *pending, struct span identity);

/* Takes the latest event with this identity, if there is one. It is valid until the next pop. */
bool pending_pop(struct pending *pending, struct span identity, struct trace_event *event);

/* Empties the set, and then visits its events in order of time, and else of arrival. */
void pending_replay(struct pending *pending,
		    void (*visit)(void *context, const struct trace_event *), void *context);

void pending_release(struct pending *pending);

#endif
