/*
 * Nests the spans of a trace, which come in any order, to give each its self time and its stack.
 * It holds 24 bytes a span until the file ends, and nothing unless the request asks for nesting.
 *
 * A span's parent is the innermost span of its thread that holds all of it, and its self time is
 * what its children leave uncovered. Spans that only overlap are siblings, and each keeps the time
 * that they share. A zeroed nesting is empty.
 */
#ifndef UTIL_INPUT_FORMAT_TRACE_NESTING_H
#define UTIL_INPUT_FORMAT_TRACE_NESTING_H

#include "util/input/sink.h"

/* A start and a duration below this add up without overflow. */
#define LARGEST_TIME ((int64_t)1 << 62)

/* Where a cost goes. If `key` is NO_ID, `node` is that of the nearest frame around it. */
struct owner {
	uint32_t key, node;
};

typedef ARRAY(struct owner) owner_list;

struct nesting {
	struct dict names;
	ARRAY(struct span_thread) threads; /* by id in `names` */
	uint32_t last_thread;
	owner_list *owners;
};

/* Is the start known, and do both times fit in 64 bits? */
bool has_place_in_time(number start, number duration);

/* The interval of a span for which has_place_in_time() is true. */
struct time_interval interval_of(number start, number duration);

/*
 * `thread` is any bytes that tell one thread from the others. Times are in nanoseconds; a span
 * whose `start` is NAN stands alone. A span whose key is NO_ID does not become a frame. Its time is
 * left out of its parent's self time, but stays in the inclusive time of the frames around it.
 */
void nesting_add(struct nesting *nesting, struct sink *sink, struct span thread, uint32_t key,
		 number start, number duration);

/*
 * Marks the span just added as working for another span, its owner. The marked span must have a
 * place in time. Its owner is the innermost unmarked span around it, or the span itself if there is
 * none. Returns the index in `owners` where nesting_finish() will store the owner. Every call must
 * pass the same list.
 */
uint32_t nesting_seek_owner(struct nesting *nesting, owner_list *owners);

/* An owner within no other span. */
struct owner owner_alone(struct sink *sink, uint32_t key);

/* Adds a value to its entry and its stack. */
void owner_charge(struct sink *sink, size_t metric, struct owner owner, number value);

/* Adds METRIC_SELF to the hist that the keys belong to, and leaves the nesting empty. */
void nesting_finish(struct nesting *nesting, struct sink *sink);

#endif
