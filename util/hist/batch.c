#include "util/hist/batch.h"

void batch_flush(struct batches *batches, struct batch *batch)
{
	if (batch->nr)
		accum_add_wholes(hist_entry(batches->hist, batches->metric, batch->key),
				 batch->values, batch->nr, batches->sketched);
	batch->nr = 0;
}

void batches_flush(struct batches *batches)
{
	for (size_t i = 0; i < NR_BATCHES; i++)
		batch_flush(batches, &batches->by_key[i]);
}
