/*
 * Finds the time that is counted twice in a key's duration, because one call of that key lies
 * within another on the same thread. Calls may come in any order.
 *
 * Every report needs this, so it must cost a long trace next to nothing. A key is followed beyond
 * its first RECURSION_TRIAL calls only if some of those nest, and then takes 24 bytes for each
 * outermost call. A zeroed recursion is empty.
 */
#ifndef UTIL_INPUT_FORMAT_TRACE_RECURSION_H
#define UTIL_INPUT_FORMAT_TRACE_RECURSION_H

#include "util/hist/hist.h"

#define RECURSION_TRIAL 1024

struct kept_call {
	int64_t start, end;
	uint32_t thread; /* in `threads` */
};

struct key_calls {
	ARRAY(struct kept_call) calls; /* those of the trial stay first, as they came */
	number repeated;	       /* the time of inner calls that are no longer kept */
	size_t nr_pruned;	       /* how many calls the last pruning left */
	bool is_flat;		       /* its trial showed no recursion */
};

struct recursion {
	bool is_wanted; /* the key has a name; without one, all nesting would look recursive */
	struct dict threads;
	ARRAY(struct key_calls) by_key;
};

/* Is this call one to add? The C library's I/O, which is most of a trace, never calls itself. */
static inline bool recursion_concerns(const struct recursion *recursion, uint32_t key,
				      struct span cat)
{
	return recursion->is_wanted && key != NO_ID && !is_io_category(cat) &&
	       (key >= recursion->by_key.nr || !recursion->by_key.at[key].is_flat);
}

/* The arguments are as for nesting_add(). Returns the thread's id. */
uint32_t recursion_add(struct recursion *recursion, struct span thread, uint32_t key, number start,
		       number duration);

/* The same, for a caller that has the thread's id. Returns whether the key wants more calls. */
bool recursion_add_call(struct recursion *recursion, uint32_t key, struct kept_call call);

/*
 * Adds the calls of the next part of the same file. The dicts are the keys of each one's hist.
 * Returns false, and adds nothing, if `part` has dropped calls that `whole` needs.
 */
bool recursion_append(struct recursion *whole, struct dict *whole_keys,
		      const struct recursion *part, const struct dict *part_keys);

/* Adds METRIC_RECURSIVE to the hist if any key has some, and leaves the recursion empty. */
void recursion_finish(struct recursion *recursion, struct hist *hist);

void recursion_release(struct recursion *recursion);

#endif
