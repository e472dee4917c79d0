#include "util/hist/activity.h"

#include <math.h>

#define OF_RUN .records = RECORD_RUN, .prominence = METRIC_OF_RUN

const struct metric activity_metrics[NR_ACTIVITY_FIGURES] = {
	[GPU_BUSY] = { .name = "gpu-busy", .unit = "ns", OF_RUN },
	[GPU_IDLE] = { .name = "gpu-idle", .unit = "ns", OF_RUN },
	[GPU_COMPUTE] = { .name = "gpu-compute", .unit = "ns", OF_RUN },
	[GPU_COMMUNICATION] = { .name = "gpu-communication", .unit = "ns", OF_RUN },
	[IO_TIME] = { .name = "io-time", .unit = "ns", OF_RUN },
	[IO_EXPOSED] = { .name = "io-exposed", .unit = "ns", OF_RUN },
	[IO_BANDWIDTH] = { .name = "io-bandwidth",
			   .unit = "bytes/s",
			   .direction = HIGHER_IS_BETTER,
			   OF_RUN },
};

bool names_activity(const char *name, enum activity_figure first, enum activity_figure end)
{
	for (enum activity_figure figure = first; figure < end; figure++)
		if (!strcmp(name, activity_metrics[figure].name))
			return true;
	return false;
}

static void measure_io(const struct activity *activity, number figures[NR_ACTIVITY_FIGURES])
{
	struct intervals io = activity->io, compute = activity->compute;

	array_duplicate(&io.list);
	array_duplicate(&compute.list);
	intervals_settle(&io);
	intervals_settle(&compute);

	number time = intervals_length(&io);

	figures[IO_TIME] = time;
	if (compute.list.nr)
		figures[IO_EXPOSED] = time - intervals_overlap(&io, &compute);
	if (activity->io_bytes > 0 && time > 0)
		figures[IO_BANDWIDTH] = activity->io_bytes * 1e9L / time;
	intervals_release(&io);
	intervals_release(&compute);
}

void activity_measure(const struct activity *activity, number figures[NR_ACTIVITY_FIGURES])
{
	for (int i = 0; i < NR_ACTIVITY_FIGURES; i++)
		figures[i] = NAN;
	for (int i = 0; i < NR_GPU_FIGURES && activity->gpu.nr_gpus; i++)
		figures[i] = activity->gpu.sums[i] / activity->gpu.nr_gpus;
	if (activity->io.list.nr)
		measure_io(activity, figures);
}

void gpu_times_merge(struct gpu_times *into, const struct gpu_times *from)
{
	into->nr_gpus += from->nr_gpus;
	for (int i = 0; i < NR_GPU_FIGURES; i++)
		into->sums[i] += from->sums[i];
}

void activity_merge(struct activity *into, const struct activity *from)
{
	gpu_times_merge(&into->gpu, &from->gpu);
	intervals_merge(&into->io, &from->io);
	intervals_merge(&into->compute, &from->compute);
	into->io_bytes += from->io_bytes;
}

void activity_release(struct activity *activity)
{
	intervals_release(&activity->io);
	intervals_release(&activity->compute);
	*activity = (struct activity){ 0 };
}
