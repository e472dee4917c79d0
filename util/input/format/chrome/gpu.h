/*
 * The kernels, copies and fills in a trace of PyTorch's profiler. They give the times of each GPU
 * and, if the request asks for it, METRIC_GPU. For that metric, a correlation id leads from each of
 * them to the call that launched it, and the operator around that call is charged. A zeroed set is
 * empty.
 */
#ifndef UTIL_INPUT_FORMAT_CHROME_GPU_H
#define UTIL_INPUT_FORMAT_CHROME_GPU_H

#include "util/input/format/trace/member.h"
#include "util/input/format/trace/nesting.h"

struct gpu_work {
	struct dict pids;
	ARRAY(struct device) devices; /* by id in `pids` */
	size_t nr_timed;

	struct dict correlations;
	ARRAY(struct launch) launches; /* by id in `correlations` */
	ARRAY(struct gpu_task) tasks;
	owner_list operators;
};

/* Are spans of this category needed? Once the answer is no, it stays no. */
bool gpu_follows(const struct gpu_work *work, const struct sink *sink, struct span cat);

/* Call this for any span, right after nesting_add(). */
void gpu_add_span(struct gpu_work *work, struct nesting *nesting, struct sink *sink,
		  const struct trace_record *span, uint32_t key);

/*
 * Call this after nesting_finish(). Adds the figures to the sink's hist, and leaves the set empty.
 */
void gpu_finish(struct gpu_work *work, struct sink *sink);

#endif
