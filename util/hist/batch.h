/*
 * Holds whole values back until an entry has many, which it then takes at a third of the cost. The
 * hist is complete only after batches_flush(). Zero all but its first three members.
 */
#ifndef UTIL_HIST_BATCH_H
#define UTIL_HIST_BATCH_H

#include "util/hist/hist.h"

#define NR_BATCHES 64
#define BATCH_VALUES 127

struct batches {
	struct hist *hist;
	size_t metric;
	bool sketched;

	struct batch {
		uint32_t key, nr;
		int64_t values[BATCH_VALUES];
	} by_key[NR_BATCHES];
};

void batch_flush(struct batches *batches, struct batch *batch);
void batches_flush(struct batches *batches);

/* `value` is as for accum_add_wholes(). It counts only if `counts`, which costs no branch. */
static inline void batches_add(struct batches *batches, uint32_t key, int64_t value, bool counts)
{
	struct batch *batch = &batches->by_key[key % NR_BATCHES];

	if (batch->key != key || batch->nr == BATCH_VALUES) {
		batch_flush(batches, batch);
		batch->key = key;
	}
	batch->values[batch->nr] = value;
	batch->nr += counts;
}

#endif
