/* Holds records, which perf writes one CPU at a time, until they can be put in order of time. */
#ifndef UTIL_INPUT_FORMAT_PERF_DATA_QUEUE_H
#define UTIL_INPUT_FORMAT_PERF_DATA_QUEUE_H

#include "util/base/array.h"
#include "util/input/format/perf/data/record.h"

struct queued {
	uint64_t time;
	size_t offset; /* of its body, which also tells its order of arrival */
	uint32_t type;
	uint16_t misc, len;
};

/* A zeroed queue is empty. */
struct record_queue {
	ARRAY(struct queued) records;
	ARRAY(char) bodies;
	uint64_t latest;
};

typedef void record_handler(void *context, const struct record *record);

void record_queue_add(struct record_queue *queue, uint64_t time, const struct record *record);

/*
 * Hands over the records no later than `limit`. Their order is that of time, unless all are
 * samples, which do not affect each other.
 */
void record_queue_flush(struct record_queue *queue, uint64_t limit, record_handler *handle,
			void *context);

void record_queue_release(struct record_queue *queue);

#endif
