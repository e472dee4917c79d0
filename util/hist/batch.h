/*
 * Collects integer values for each entry, and adds them to the hist many at a time, which costs a
 * third as much. The hist is complete only after batches_finish(). Set the first three members, and
 * zero the rest.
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
		uint16_t nr, room; /* `room` grows each time that it is used up */
		int64_t *values;
	} by_key[NR_BATCHES];
};

/* Moves the batch's values to the hist, and makes the batch ready for values of `key`. */
void batch_restart(struct batches *batches, struct batch *batch, uint32_t key);

/*
 * `value` is as for accum_add_wholes(). It is ignored unless `counts`, which spares the caller a
 * branch.
 */
static inline void batches_add(struct batches *batches, uint32_t key, int64_t value, bool counts)
{
	struct batch *batch = &batches->by_key[key % NR_BATCHES];

	if (batch->key != key || batch->nr == batch->room)
		batch_restart(batches, batch, key);
	batch->values[batch->nr] = value;
	batch->nr += counts;
}

/* Moves all remaining values to the hist, and frees the batches. */
void batches_finish(struct batches *batches);

#endif
