/*
 * The files of a run, and the pieces of a file, have much the same shapes. A pool hands what one
 * reader has learnt on to the next, on any thread. Zeroed, it is empty.
 */
#ifndef UTIL_JSON_SHAPE_POOL_H
#define UTIL_JSON_SHAPE_POOL_H

#include "util/json/shapes.h"

#include <pthread.h>

struct shape_pool {
	pthread_mutex_t lock;
	ARRAY(struct shapes) idle;
};

/*
 * Takes a set of shapes, which may be empty and has no notes. `telling` must be the same in all
 * calls.
 */
struct shapes shape_pool_take(struct shape_pool *pool, uint32_t telling);

/* Hands a set of shapes back to the pool, which then owns them. */
void shape_pool_give(struct shape_pool *pool, struct shapes shapes);

void shape_pool_release(struct shape_pool *pool);

#endif
