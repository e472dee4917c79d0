/*
 * The events that have begun a span which has not yet ended: a stack of them for each identity.
 * Memory follows the number of open spans, not of identities ever seen. A zeroed set is empty.
 */
#ifndef UTIL_INPUT_FORMAT_CHROME_PENDING_H
#define UTIL_INPUT_FORMAT_CHROME_PENDING_H

#include "util/base/dict.h"
#include "util/input/format/trace/event.h"

struct pending {
	struct dict identities;
	ARRAY(struct beginning *) latest; /* by id in `identities` */
	struct beginning *popped;
	size_t nr;
};

/* Copies the event. */
void pending_push(struct pending *pending, struct span identity, const struct trace_event *event);

/* Takes the latest event with this identity, if there is one. It is valid until the next pop. */
bool pending_pop(struct pending *pending, struct span identity, struct trace_event *event);

void pending_release(struct pending *pending);

#endif
