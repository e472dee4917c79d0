#include "util/input/format/perf/data/queue.h"

#include "util/base/compiler.h"

void record_queue_add(struct record_queue *queue, uint64_t time, const struct record *record)
{
	size_t offset = queue->bodies.nr;

	/* The spare byte gives even an empty body an offset of its own. */
	queue->bodies.nr += record->body.len + 1;
	array_reserve(&queue->bodies, queue->bodies.nr);
	memcpy(queue->bodies.at + offset, record->body.at, record->body.len);
	array_push(&queue->records, (struct queued){ time, offset, record->type, record->misc,
						     (uint16_t)record->body.len });
	queue->latest = MAX(queue->latest, time);
}

static int compare_times(const void *left, const void *right, void *context)
{
	const struct queued *a = left, *b = right;

	(void)context;
	return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->offset, b->offset);
}

static int compare_arrivals(const void *left, const void *right, void *context)
{
	const struct queued *a = left, *b = right;

	(void)context;
	return COMPARE(a->offset, b->offset);
}

static bool order_matters(const struct record_queue *queue, uint64_t limit)
{
	array_for_each(queued, &queue->records)
		if (queued->time <= limit && queued->type != PERF_RECORD_SAMPLE &&
		    queued->type != PERF_RECORD_LOST && queued->type != PERF_RECORD_LOST_SAMPLES)
			return true;
	return false;
}

static void close_gaps(struct record_queue *queue)
{
	queue->bodies.nr = 0;
	array_for_each(queued, &queue->records) {
		memmove(queue->bodies.at + queue->bodies.nr, queue->bodies.at + queued->offset,
			queued->len);
		queued->offset = queue->bodies.nr;
		queue->bodies.nr += queued->len + 1U;
	}
}

void record_queue_flush(struct record_queue *queue, uint64_t limit, record_handler *handle,
			void *context)
{
	bool sorted = order_matters(queue, limit);
	size_t kept = 0;

	if (sorted)
		array_sort(&queue->records, compare_times, NULL);
	array_for_each(queued, &queue->records) {
		struct span body = { queue->bodies.at + queued->offset, queued->len };

		if (queued->time <= limit)
			handle(context, &(struct record){ queued->type, queued->misc, body });
		else
			queue->records.at[kept++] = *queued;
	}
	queue->records.nr = kept;
	if (sorted)
		array_sort(&queue->records, compare_arrivals, NULL);
	close_gaps(queue);
}

void record_queue_release(struct record_queue *queue)
{
	array_release(&queue->records);
	array_release(&queue->bodies);
}
