/*
 * Keeps the timelines and the slowest calls, if the request wants them.
 *
 * Tracers write a thread's calls as they begin or as they end. Either way, a call that encloses
 * others is written next to one of them, so holding back one call for each thread is enough to find
 * the enclosing calls. A call that takes no time, or was filtered out, does not count as enclosed.
 * A zeroed chronicle is empty.
 */
#ifndef UTIL_INPUT_FORMAT_TRACE_CHRONICLE_H
#define UTIL_INPUT_FORMAT_TRACE_CHRONICLE_H

#include "util/input/sink.h"

struct chronicle {
	struct dict threads;
	ARRAY(struct held_call) held; /* by id in `threads` */

	/* The latest call. */
	uint32_t key, thread; /* the thread is NO_ID unless it is held */
	number start, duration;
};

static inline bool chronicle_is_wanted(const struct sink *sink)
{
	return sink->request->timelines || sink->request->nr_slowest;
}

/* For the call that has the sink's current fields. The arguments are as for nesting_add(). */
void chronicle_add(struct chronicle *chronicle, struct sink *sink, struct span thread, uint32_t key,
		   number start, number duration);

/* What the latest call moved. It does nothing unless the chronicle is wanted. */
void chronicle_add_bytes(struct chronicle *chronicle, struct sink *sink, number bytes);

/* Warns that some calls have no time of their own, if that matters. */
void chronicle_miss(struct sink *sink);

/* Adds the calls that are still held back, and leaves the chronicle empty. */
void chronicle_finish(struct chronicle *chronicle, struct sink *sink);

#endif
