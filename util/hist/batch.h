/*
 * Holds whole values back until an entry has many, which it then takes at a third of the cost. The
 * hist is complete only after batches_finish(). Zero all but its first three members.
 */
#ifndef UTIL_HIST_BATCH_H
#define UTIL_HIST_BATCH_H

#include "util/hist/hist.h"

#define NR_BATCHES 512

struct batches {
	struct hist *hist;
	size_t metric;
	bool sketched;

	struct batch {
		uint32_t key;
		uint16_t nr, room; /* which grows each time that it is used up */
		int64_t *values;
	} by_key[NR_BATCHES];
};

/* Gives the hist what the batch holds, and leaves it with room for values of `key`. */
void batch_restart(struct batches *batches, struct batch *batch, uint32_t key);

/* `value` is as for accum_add_wholes(). It counts only if `counts`, which costs no branch. */
static inline void batches_add(struct batches *batches, uint32_t key, int64_t value, bool counts)
{
	struct batch *batch = &batches->by_key[key % NR_BATCHES];

	if (batch->key != key || batch->nr == batch->room)
		batch_restart(batches, batch, key);
	batch->values[batch->nr] = value;
	batch->nr += counts;
}

/* Gives the hist all that is held, and releases the rest. */
void batches_finish(struct batches *batches);

#endif
