/* Holds records, which perf writes one CPU at a time, until they can be put in order of time. */
#ifndef UTIL_INPUT_FORMAT_PERF_DATA_QUEUE_H
#define UTIL_INPUT_FORMAT_PERF_DATA_QUEUE_H

#include "util/input/format/perf/data/events.h"

/*
 * The receiver of the kernel's records. The data is valid only during the call. It gets samples
 * only if `take_samples` is set, and other records only if `wants` accepts their type.
 */
struct audience {
	/* No other record lies between these samples. */
	void (*take_samples)(void *context, const struct sample *samples, size_t nr);

	/* A sample comes here only if it is malformed. */
	void (*take_record)(void *context, const struct record *record);
	bool (*wants)(uint32_t type);

	void *context;
};

/* A zeroed queue is empty. */
struct record_queue {
	ARRAY(struct sample) samples;
	ARRAY(struct queued_record) others;
	uint64_t latest, nr_added;

	/* Bytes stay where they were put. The blocks in use come first, and the last is filling. */
	ARRAY(struct byte_block) blocks;
	size_t nr_blocks_used;
};

static inline size_t record_queue_size(const struct record_queue *queue)
{
	return queue->samples.nr + queue->others.nr;
}

/* Where to put a sample that may then be added. */
static inline struct sample *record_queue_next_sample(struct record_queue *queue)
{
	array_reserve(&queue->samples, queue->samples.nr + 1);
	return &queue->samples.at[queue->samples.nr];
}

/* These copy the bytes that the sample or the record points at. */
void record_queue_add_sample(struct record_queue *queue);
void record_queue_add(struct record_queue *queue, uint64_t time, const struct record *record);

/*
 * Hands over the records no later than `limit`. Their order is that of time, unless all are
 * samples, which do not affect each other.
 */
void record_queue_flush(struct record_queue *queue, uint64_t limit,
			const struct audience *audience);

void record_queue_release(struct record_queue *queue);

#endif
