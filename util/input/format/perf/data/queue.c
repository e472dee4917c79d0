#include "util/input/format/perf/data/queue.h"

#include "util/base/alloc.h"

/* The largest record fits twice. */
#define BLOCK_SIZE (128 << 10)

struct byte_block {
	char *bytes;
	size_t used;
	uint64_t latest; /* once the records up to this time have left, the block is free */
};

struct queued_record {
	uint64_t time, arrival;
	struct record record;
};

static struct byte_block *block_with_room(struct record_queue *queue, size_t len)
{
	size_t nr_used = queue->nr_blocks_used;

	if (nr_used && queue->blocks.at[nr_used - 1].used + len <= BLOCK_SIZE)
		return &queue->blocks.at[nr_used - 1];
	if (nr_used == queue->blocks.nr)
		array_push(&queue->blocks, (struct byte_block){ must_calloc(BLOCK_SIZE, 1) });
	return &queue->blocks.at[queue->nr_blocks_used++];
}

static struct span keep_bytes(struct record_queue *queue, uint64_t time, struct span bytes)
{
	struct byte_block *block = block_with_room(queue, bytes.len);
	char *copy = block->bytes + block->used;

	block->used += bytes.len;
	block->latest = MAX(block->latest, time);
	return (struct span){ memcpy(copy, bytes.at, bytes.len), bytes.len };
}

static void free_blocks(struct record_queue *queue, uint64_t limit)
{
	struct byte_block *blocks = queue->blocks.at;
	size_t kept = 0;

	for (size_t i = 0; i < queue->nr_blocks_used; i++) {
		struct byte_block block = blocks[i];

		if (block.latest <= limit) {
			blocks[i] = (struct byte_block){ block.bytes };
		} else {
			blocks[i] = blocks[kept];
			blocks[kept++] = block;
		}
	}
	queue->nr_blocks_used = kept;
}

void record_queue_add(struct record_queue *queue, uint64_t time, const struct record *record)
{
	struct record kept = { record->type, record->misc, keep_bytes(queue, time, record->body) };

	array_push(&queue->others, (struct queued_record){ time, queue->nr_added++, kept });
	queue->latest = MAX(queue->latest, time);
}

void record_queue_add_sample(struct record_queue *queue)
{
	struct sample *sample = &queue->samples.at[queue->samples.nr++];

	sample->arrival = queue->nr_added++;
	if (sample->counters.len)
		sample->counters = keep_bytes(queue, sample->time, sample->counters);
	if (sample->tail.len)
		sample->tail = keep_bytes(queue, sample->time, sample->tail);
	queue->latest = MAX(queue->latest, sample->time);
}

#define COMPARE_TIMES(a, b)                                     \
	((a)->time != (b)->time ? COMPARE((a)->time, (b)->time) \
				: COMPARE((a)->arrival, (b)->arrival))

static int compare_samples(const void *left, const void *right, void *context)
{
	const struct sample *a = left, *b = right;

	(void)context;
	return COMPARE_TIMES(a, b);
}

static int compare_arrivals(const void *left, const void *right, void *context)
{
	const struct sample *a = left, *b = right;

	(void)context;
	return COMPARE(a->arrival, b->arrival);
}

static int compare_records(const void *left, const void *right, void *context)
{
	const struct queued_record *a = left, *b = right;

	(void)context;
	return COMPARE_TIMES(a, b);
}

static bool affects_samples(const struct record *record)
{
	return record->type != PERF_RECORD_LOST && record->type != PERF_RECORD_LOST_SAMPLES;
}

static bool order_matters(const struct record_queue *queue, uint64_t limit)
{
	array_for_each(other, &queue->others)
		if (other->time <= limit && affects_samples(&other->record))
			return true;
	return false;
}

/* Hands over the other records and the samples before each. Returns how many samples that were. */
static size_t flush_others(struct record_queue *queue, uint64_t limit,
			   const struct audience *audience)
{
	const struct sample *samples = queue->samples.at;
	size_t nr_gone = 0, kept = 0;

	array_sort(&queue->others, compare_records, NULL);
	array_for_each(other, &queue->others) {
		size_t end = nr_gone;

		if (other->time > limit) {
			queue->others.at[kept++] = *other;
			continue;
		}
		while (affects_samples(&other->record) && end < queue->samples.nr &&
		       COMPARE_TIMES(&samples[end], other) < 0)
			end++;
		if (end > nr_gone)
			audience->take_samples(audience->context, samples + nr_gone, end - nr_gone);
		audience->take_record(audience->context, &other->record);
		nr_gone = end;
	}
	queue->others.nr = kept;
	return nr_gone;
}

/* Those before `next` have left already. */
static void flush_samples(struct record_queue *queue, size_t next, uint64_t limit,
			  const struct audience *audience)
{
	struct sample *samples = queue->samples.at;
	size_t kept = 0, nr = queue->samples.nr;

	while (next < nr) {
		size_t first = next;

		while (next < nr && samples[next].time <= limit)
			next++;
		if (next > first)
			audience->take_samples(audience->context, samples + first, next - first);
		for (first = next; next < nr && samples[next].time > limit;)
			next++;
		memmove(samples + kept, samples + first, (next - first) * sizeof(*samples));
		kept += next - first;
	}
	queue->samples.nr = kept;
}

void record_queue_flush(struct record_queue *queue, uint64_t limit, const struct audience *audience)
{
	bool sorts = order_matters(queue, limit);

	if (sorts)
		array_sort(&queue->samples, compare_samples, NULL);
	flush_samples(queue, flush_others(queue, limit, audience), limit, audience);
	if (sorts)
		array_sort(&queue->samples, compare_arrivals, NULL);
	free_blocks(queue, limit);
}

void record_queue_release(struct record_queue *queue)
{
	array_for_each(block, &queue->blocks)
		free(block->bytes);
	array_release(&queue->blocks);
	array_release(&queue->samples);
	array_release(&queue->others);
}
