#include "util/base/arena.h"

#include "util/base/alloc.h"

#include <stdalign.h>

enum {
	FIRST_BLOCK = 512,
	LARGEST_BLOCK = 1 << 20,
};

static void *take(struct arena *arena, size_t size, size_t alignment)
{
	size_t start = roundup(arena->used, alignment);

	if (!arena->blocks.nr || start + size > arena->size) {
		size_t doubled = MAX(2 * arena->size, (size_t)FIRST_BLOCK);

		arena->size = MAX(size, MIN(doubled, (size_t)LARGEST_BLOCK));
		array_push(&arena->blocks, must_calloc(arena->size, 1));
		start = 0;
	}
	arena->used = start + size;
	return array_last(&arena->blocks) + start;
}

void *arena_alloc(struct arena *arena, size_t size)
{
	/* The alignment of a type divides its size. */
	return take(arena, size,
		    size % alignof(max_align_t) ? sizeof(void *) : alignof(max_align_t));
}

char *arena_copy(struct arena *arena, struct span text)
{
	char *copy = take(arena, text.len + 1, 1);

	if (text.len)
		memcpy(copy, text.at, text.len);
	return copy;
}

void arena_release(struct arena *arena)
{
	array_for_each(block, &arena->blocks)
		free(*block);
	array_release(&arena->blocks);
	*arena = (struct arena){ 0 };
}
