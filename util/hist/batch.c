#include "util/hist/batch.h"

#include "util/base/alloc.h"

#define FIRST_ROOM 8
#define LARGEST_ROOM 1024

static void flush(struct batches *batches, struct batch *batch)
{
	if (batch->nr)
		accum_add_wholes(hist_entry(batches->hist, batches->metric, batch->key),
				 batch->values, batch->nr, batches->sketched);
	batch->nr = 0;
}

void batch_restart(struct batches *batches, struct batch *batch, uint32_t key)
{
	bool is_full = batch->nr == batch->room;

	flush(batches, batch);
	batch->key = key;
	if (is_full && batch->room < LARGEST_ROOM) {
		batch->room = MAX(2 * batch->room, FIRST_ROOM);
		batch->values =
			must_reallocarray(batch->values, batch->room, sizeof(*batch->values));
	}
}

void batches_finish(struct batches *batches)
{
	for (struct batch *batch = batches->by_key; batch < batches->by_key + NR_BATCHES; batch++) {
		flush(batches, batch);
		free(batch->values);
		*batch = (struct batch){ 0 };
	}
}
