/* Runs numbered jobs on several threads and collects their results in order. */
#ifndef UTIL_BASE_PARALLEL_H
#define UTIL_BASE_PARALLEL_H

#include <stddef.h>

struct parallel_jobs {
	size_t count;
	void *context;

	/* How many finished jobs for each thread may wait in memory for their turn. */
	size_t backlog;

	/* Called once for each job, on any thread. */
	void (*work)(void *context, size_t job);

	/*
	 * Called on the caller's thread for job 0, 1, 2... as each is done, so that the outcome
	 * does not depend on timing. A negative result stops further jobs and is returned.
	 */
	int (*collect)(void *context, size_t job);

	/* If set, called on the caller's thread about ten times a second. */
	void (*tick)(void *context);
};

/* How many threads a request stands for. 0 asks for one on each CPU that the process may use. */
size_t parallel_threads(size_t asked);

int parallel_run(const struct parallel_jobs *jobs, size_t nr_threads);

#endif
