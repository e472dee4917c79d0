/*
 * How long a traced run kept its GPUs and its storage busy. These figures are unions of time, so
 * they belong to the whole run and to none of its keys. A zeroed activity is empty.
 */
#ifndef UTIL_HIST_ACTIVITY_H
#define UTIL_HIST_ACTIVITY_H

#include "util/hist/intervals.h"
#include "util/hist/metric.h"

enum activity_figure {
	GPU_BUSY,
	GPU_IDLE,
	GPU_COMPUTE,
	GPU_COMMUNICATION,
	NR_GPU_FIGURES,

	IO_TIME = NR_GPU_FIGURES,
	IO_EXPOSED,
	IO_BANDWIDTH,
	NR_ACTIVITY_FIGURES,
};

extern const struct metric activity_metrics[NR_ACTIVITY_FIGURES];

struct gpu_times {
	uint64_t nr_gpus;
	number sums[NR_GPU_FIGURES]; /* NAN if the work of one of them was not followed */
};

struct activity {
	struct gpu_times gpu;
	struct intervals io, compute; /* of all processes */
	number io_bytes;
};

/* Is it the name of one of the figures from `first` up to, and without, `end`? */
bool names_activity(const char *name, enum activity_figure first, enum activity_figure end);

/* Fills `figures`. A GPU figure is the mean over the GPUs. A figure that the run lacks is NAN. */
void activity_measure(const struct activity *activity, number figures[NR_ACTIVITY_FIGURES]);

static inline bool activity_has_job_io(const struct activity *activity)
{
	return activity->io.list.nr || activity->compute.list.nr;
}

void gpu_times_merge(struct gpu_times *into, const struct gpu_times *from);
void activity_merge(struct activity *into, const struct activity *from);
void activity_release(struct activity *activity);

#endif
