#include "util/json/shape-pool.h"

struct shapes shape_pool_take(struct shape_pool *pool, uint32_t telling)
{
	struct shapes shapes = { .telling = telling };

	pthread_mutex_lock(&pool->lock);
	if (pool->idle.nr && array_last(&pool->idle).telling == telling)
		shapes = pool->idle.at[--pool->idle.nr];
	pthread_mutex_unlock(&pool->lock);
	shapes.era++;
	return shapes;
}

void shape_pool_give(struct shape_pool *pool, struct shapes shapes)
{
	pthread_mutex_lock(&pool->lock);
	array_push(&pool->idle, shapes);
	pthread_mutex_unlock(&pool->lock);
}

void shape_pool_release(struct shape_pool *pool)
{
	array_for_each(shapes, &pool->idle)
		shapes_release(shapes);
	array_release(&pool->idle);
}
