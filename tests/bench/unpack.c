/* The physical limit: only reads the files named, undoing gzip, on all cores. */
#include "util/base/parallel.h"
#include "util/io/source.h"

#include <stdio.h>
#include <stdlib.h>

static void unpack(void *context, size_t job)
{
	char **paths = context;
	struct source source;
	struct error err;
	int ret = source_open(&source, paths[job], &err);

	while (ret >= 0 && !source.at_end) {
		source_consume(&source, source.window.len);
		ret = source_more(&source, &err);
	}
	if (ret < 0) {
		fprintf(stderr, "%s: %s\n", paths[job], err.message);
		exit(2);
	}
	source_close(&source);
}

static int collect(void *context, size_t job)
{
	(void)context;
	(void)job;
	return 0;
}

int main(int argc, char **argv)
{
	struct parallel_jobs jobs = {
		.count = (size_t)argc - 1,
		.context = argv + 1,
		.backlog = (size_t)argc,
		.work = unpack,
		.collect = collect,
	};

	return parallel_run(&jobs, 0);
}
