#include "util/base/parallel.h"

#include "util/base/alloc.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

enum {
	/* Each worker holds a file open. */
	MOST_THREADS = 128,
	TICK_NS = 100000000,
	NS_PER_SECOND = 1000000000,
};

struct pool {
	const struct parallel_jobs *jobs;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	size_t next;  /* the first job not started */
	size_t limit; /* the first job that may not start yet */
	bool *done;
	bool stopping;
	struct timespec next_tick;
};

static void *run_worker(void *argument)
{
	struct pool *pool = argument;

	pthread_mutex_lock(&pool->lock);
	while (!pool->stopping && pool->next < pool->jobs->count) {
		if (pool->next >= pool->limit) {
			pthread_cond_wait(&pool->changed, &pool->lock);
			continue;
		}
		size_t job = pool->next++;

		pthread_mutex_unlock(&pool->lock);
		pool->jobs->work(pool->jobs->context, job);
		pthread_mutex_lock(&pool->lock);
		pool->done[job] = true;
		pthread_cond_broadcast(&pool->changed);
	}
	pthread_mutex_unlock(&pool->lock);
	return NULL;
}

static void tick_if_due(struct pool *pool)
{
	struct timespec now, *due = &pool->next_tick;

	clock_gettime(CLOCK_MONOTONIC, &now);
	if (now.tv_sec < due->tv_sec || (now.tv_sec == due->tv_sec && now.tv_nsec < due->tv_nsec))
		return;
	due->tv_sec = now.tv_sec + (now.tv_nsec + TICK_NS) / NS_PER_SECOND;
	due->tv_nsec = (now.tv_nsec + TICK_NS) % NS_PER_SECOND;
	if (pool->jobs->tick)
		pool->jobs->tick(pool->jobs->context);
}

static void wait_for(struct pool *pool, size_t job)
{
	bool done = false;

	while (!done) {
		tick_if_due(pool);
		pthread_mutex_lock(&pool->lock);
		if (!pool->done[job])
			pthread_cond_clockwait(&pool->changed, &pool->lock, CLOCK_MONOTONIC,
					       &pool->next_tick);
		done = pool->done[job];
		pthread_mutex_unlock(&pool->lock);
	}
}

size_t parallel_threads(size_t asked)
{
	cpu_set_t cpus;

	if (!asked)
		asked = sched_getaffinity(0, sizeof(cpus), &cpus) ? 1 : (size_t)CPU_COUNT(&cpus);
	return MIN(asked, (size_t)MOST_THREADS);
}

int parallel_run(const struct parallel_jobs *jobs, size_t nr_threads)
{
	pthread_t threads[MOST_THREADS];
	size_t started = 0;
	int ret = 0;

	nr_threads = parallel_threads(nr_threads);
	nr_threads = MIN(nr_threads, jobs->count);
	struct pool pool = {
		.jobs = jobs,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
		.limit = nr_threads * (1 + jobs->backlog),
		.done = must_calloc(jobs->count, sizeof(bool)),
	};

	while (started < nr_threads && !pthread_create(&threads[started], NULL, run_worker, &pool))
		started++;
	for (size_t job = 0; job < jobs->count && ret >= 0; job++) {
		if (started)
			wait_for(&pool, job);
		else
			jobs->work(jobs->context, job);
		ret = jobs->collect(jobs->context, job);

		pthread_mutex_lock(&pool.lock);
		pool.limit++;
		pool.stopping = ret < 0;
		pthread_cond_broadcast(&pool.changed);
		pthread_mutex_unlock(&pool.lock);
	}
	while (started)
		pthread_join(threads[--started], NULL);
	free(pool.done);
	return ret;
}
