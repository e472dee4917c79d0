#include "util/io/read-ahead.h"

#include "util/base/alloc.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK_SIZE (256 << 10)
#define NR_BLOCKS 8

struct block {
	ssize_t len; /* below BLOCK_SIZE in the last one */
	struct unpacker_position end;
	char bytes[BLOCK_SIZE];
};

struct read_ahead {
	struct unpacker *file;
	pthread_t thread;
	sem_t nr_free, nr_filled;
	atomic_bool stopping;
	struct error failure; /* of a block whose length is -1 */

	size_t nr_taken, used; /* blocks, and bytes of the last of them */
	struct block blocks[NR_BLOCKS];
};

static void wait_for(sem_t *count)
{
	while (sem_wait(count) < 0)
		continue; /* a signal came */
}

static void *fill_blocks(void *context)
{
	struct read_ahead *ahead = context;
	ssize_t len = BLOCK_SIZE;

	for (size_t i = 0; len == BLOCK_SIZE; i++) {
		struct block *block = &ahead->blocks[i % NR_BLOCKS];

		wait_for(&ahead->nr_free);
		if (ahead->stopping)
			break;
		len = block->len =
			unpacker_read(ahead->file, block->bytes, BLOCK_SIZE, &ahead->failure);
		block->end = ahead->file->position;
		sem_post(&ahead->nr_filled);
	}
	return NULL;
}

struct read_ahead *read_ahead_start(struct unpacker *file)
{
	struct read_ahead *ahead = must_calloc(1, sizeof(*ahead));

	ahead->file = file;
	ahead->used = BLOCK_SIZE;
	sem_init(&ahead->nr_free, 0, NR_BLOCKS - 1);
	sem_init(&ahead->nr_filled, 0, 0);
	if (!pthread_create(&ahead->thread, NULL, fill_blocks, ahead))
		return ahead;
	free(ahead);
	return NULL;
}

static const struct block *block_at_hand(struct read_ahead *ahead)
{
	if (ahead->used == BLOCK_SIZE) {
		sem_post(&ahead->nr_free);
		wait_for(&ahead->nr_filled);
		ahead->nr_taken++;
		ahead->used = 0;
	}
	return &ahead->blocks[(ahead->nr_taken - 1) % NR_BLOCKS];
}

ssize_t read_ahead_read(struct read_ahead *ahead, char *out, size_t size,
			struct unpacker_position *position, struct error *err)
{
	size_t done = 0, len = 1;

	for (; done < size && len; done += len) {
		const struct block *block = block_at_hand(ahead);

		if (block->len < 0)
			return error_set(err, "%s", ahead->failure.message);
		size_t rest = (size_t)block->len - ahead->used;

		len = MIN(rest, size - done);
		memcpy(out + done, block->bytes + ahead->used, len);
		ahead->used += len;
		*position = block->end;
		position->offset -= rest - len;
	}
	return (ssize_t)done;
}

void read_ahead_stop(struct read_ahead *ahead)
{
	if (!ahead)
		return;
	ahead->stopping = true;
	sem_post(&ahead->nr_free);
	pthread_join(ahead->thread, NULL);
	free(ahead);
}
