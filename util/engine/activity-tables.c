#include "util/engine/activity-tables.h"

#include "util/compare/build.h"

static bool is_of_gpu(const char *metric)
{
	return !strcmp(metric, METRIC_GPU) || names_activity(metric, GPU_BUSY, NR_GPU_FIGURES);
}

static bool is_of_io(const char *metric)
{
	return names_activity(metric, IO_TIME, NR_ACTIVITY_FIGURES);
}

void activity_request(struct request *request, const struct question *question)
{
	/* The browser nests the spans anyway, and GPU work adds little to that. */
	request->gpu = request->nesting && (question->needs & NEEDS_KEPT_STACKS);
	array_for_each(name, &question->metrics) {
		request->gpu |= !strcmp(*name, "all") || is_of_gpu(*name);
		request->job_io |= is_of_io(*name);
	}
	request->nesting |= request->gpu;
}

static void add_table(struct comparison *comparison, enum activity_figure figure)
{
	ARRAY(number) values = { 0 };
	ARRAY(size_t) nr_runs = { 0 };

	array_for_each(side, &comparison->sides) {
		array_push(&nr_runs, side->activity[figure].nr);
		array_for_each(value, &side->activity[figure])
			array_push(&values, *value);
	}
	if (nr_runs.nr && nr_runs.at[0] && (nr_runs.nr == 1 || values.nr > nr_runs.at[0]))
		comparison_add_run_table(comparison, &activity_metrics[figure], values.at,
					 nr_runs.at, figure != IO_BANDWIDTH);
	array_release(&values);
	array_release(&nr_runs);
}

void activity_add_tables(struct comparison *comparison, const struct request *request)
{
	for (enum activity_figure figure = 0; figure < NR_ACTIVITY_FIGURES; figure++)
		if (figure < NR_GPU_FIGURES ? request->gpu : request->job_io)
			add_table(comparison, figure);
}

const char *activity_advice(const char *metric)
{
	if (!strcmp(metric, METRIC_GPU))
		return "PyTorch traces with kernels";
	if (is_of_gpu(metric))
		return "whole PyTorch traces with kernels";
	if (!strcmp(metric, activity_metrics[IO_EXPOSED].name))
		return "whole DFTracer traces with I/O calls and spans of compute";
	if (!strcmp(metric, activity_metrics[IO_BANDWIDTH].name))
		return "whole DFTracer traces with the sizes of reads or writes";
	return is_of_io(metric) ? "whole DFTracer traces with I/O calls" : NULL;
}
