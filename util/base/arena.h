/* Many small allocations that never move and are freed together. A zeroed arena is empty. */
#ifndef UTIL_BASE_ARENA_H
#define UTIL_BASE_ARENA_H

#include "util/base/array.h"
#include "util/base/span.h"

struct arena {
	ARRAY(char *) blocks;
	size_t used; /* of the last block */
	size_t size;
};

/* Zeroed, and aligned for any type or array of that size. */
void *arena_alloc(struct arena *arena, size_t size) __attribute__((returns_nonnull));

/* A copy of `text` that ends in NUL. */
char *arena_copy(struct arena *arena, struct span text) __attribute__((returns_nonnull));

void arena_release(struct arena *arena);

#endif
