#include "util/input/format/chrome/gpu.h"

#include "util/input/format/trace/chronicle.h"

#include <math.h>

#define NO_TIME INT64_MIN
#define NO_LAUNCH "[launch not recorded]"

/* The times of GPUs come unasked only while they take little memory: 3 MiB a file, at most. */
#define MOST_UNASKED_TASKS 100000

static const struct metric gpu_metric = {
	.name = METRIC_GPU,
	.unit = "ns",
	.kind = METRIC_ADDITIVE,
	.records = RECORD_CALL,
	.prominence = METRIC_SECONDARY,
};

enum span_role {
	ROLE_OPERATOR,
	ROLE_PYTHON,
	ROLE_LAUNCH,
	ROLE_KERNEL,
	ROLE_MEMORY,
};

struct device {
	struct intervals busy, compute, communication;
};

struct launch {
	bool is_recorded;
	uint32_t owner; /* in `operators` */
};

struct gpu_task {
	int64_t start, duration; /* the start may be NO_TIME */
	uint32_t key;
	uint32_t correlation; /* or NO_ID */
};

/* ROCm's calls have CUDA's categories. Early versions wrote the capitalised ones. */
static enum span_role role_of(struct span cat)
{
	if (span_is(cat, "cuda_runtime") || span_is(cat, "cuda_driver") || span_is(cat, "Runtime"))
		return ROLE_LAUNCH;
	if (span_is(cat, "kernel") || span_is(cat, "Kernel"))
		return ROLE_KERNEL;
	if (span_starts_with(cat, "gpu_mem") || span_is(cat, "Memcpy") || span_is(cat, "Memset"))
		return ROLE_MEMORY;
	return span_is(cat, "python_function") ? ROLE_PYTHON : ROLE_OPERATOR;
}

static bool is_task_role(enum span_role role)
{
	return role == ROLE_KERNEL || role == ROLE_MEMORY;
}

/* As in ncclKernel_AllReduce and ncclDevKernel_Generic; ROCm's library has both spellings. */
static bool communicates(struct span name)
{
	return span_contains(name, "ccl") &&
	       (span_contains(name, "ncclKernel") || span_contains(name, "ncclDevKernel") ||
		span_contains(name, "rccl"));
}

/* "kernel" is also what other tracers call the work of the operating system. */
static bool is_on_gpu(const struct gpu_work *work, const struct trace_event *event)
{
	return dict_find(&work->pids, event->pid.text) != NO_ID ||
	       trace_event_arg(event, "stream").type || trace_event_arg(event, "correlation").type;
}

static bool times_all_tasks(const struct gpu_work *work, const struct sink *sink)
{
	return sink->request->gpu || sink->request->summarizing ||
	       (!sink->request->is_terse && work->nr_timed <= MOST_UNASKED_TASKS);
}

static void add_to_device(struct gpu_work *work, const struct trace_record *span,
			  enum span_role role)
{
	uint32_t id = dict_intern(&work->pids, span->event->pid.text);
	struct time_interval time = interval_of(span->start, span->duration);

	array_extend(&work->devices, (size_t)id + 1);
	struct device *device = &work->devices.at[id];

	work->nr_timed++;
	intervals_add(&device->busy, time);
	if (role == ROLE_KERNEL)
		intervals_add(communicates(span->event->name.text) ? &device->communication
								   : &device->compute,
			      time);
}

static uint32_t correlation_of(struct gpu_work *work, const struct trace_event *event)
{
	struct json_value value = trace_event_arg(event, "correlation");

	if (!json_is_given(value))
		return NO_ID;
	uint32_t id = dict_intern(&work->correlations, value.text);

	array_extend(&work->launches, (size_t)id + 1);
	return id;
}

static void add_launch(struct gpu_work *work, const struct trace_event *event, uint32_t owner)
{
	uint32_t id = correlation_of(work, event);

	if (id != NO_ID)
		work->launches.at[id] = (struct launch){ true, owner };
}

bool gpu_follows(const struct gpu_work *work, const struct sink *sink, struct span cat)
{
	return times_all_tasks(work, sink) && (sink->request->gpu || is_task_role(role_of(cat)));
}

void gpu_add_span(struct gpu_work *work, struct nesting *nesting, struct sink *sink,
		  const struct trace_record *span, uint32_t key)
{
	if (!gpu_follows(work, sink, span->event->cat.text))
		return;
	enum span_role role = role_of(span->event->cat.text);
	bool is_task = is_task_role(role);
	bool is_placed = has_place_in_time(span->start, span->duration);

	if (is_task && !is_on_gpu(work, span->event))
		return;
	if (is_task && is_placed && key != NO_ID)
		add_to_device(work, span, role);
	if (!sink->request->gpu)
		return;
	if (is_task && has_place_in_time(0, span->duration))
		array_push(&work->tasks,
			   (struct gpu_task){ is_placed ? llrintl(span->start) : NO_TIME,
					      llrintl(span->duration), key,
					      correlation_of(work, span->event) });
	else if (role == ROLE_LAUNCH && is_placed)
		add_launch(work, span->event, nesting_seek_owner(nesting, &work->operators));
	else if (role == ROLE_PYTHON && is_placed)
		nesting_seek_owner(nesting, &work->operators);
}

/* The task's own key, under a name that says why no operator has it. */
static struct owner stand_in(struct sink *sink, uint32_t key)
{
	const struct key_layout *layout = &sink->request->key;

	if (key == NO_ID)
		return (struct owner){ NO_ID, NO_ID };
	strbuf_reset(&sink->key);
	for (size_t i = 0; i < layout->nr; i++) {
		strbuf_add(&sink->key,
			   layout->fields[i].id == FIELD_NAME
				   ? span_of(NO_LAUNCH)
				   : hist_key_field(dict_key(&sink->hist->keys, key), i));
		strbuf_addch(&sink->key, '\0');
	}
	return owner_alone(sink, dict_intern(&sink->hist->keys, strbuf_span(&sink->key)));
}

static void charge_tasks(const struct gpu_work *work, struct sink *sink)
{
	size_t metric = hist_add_metric(sink->hist, &gpu_metric);

	array_for_each(task, &work->tasks) {
		struct launch launch = { 0 };

		if (task->correlation != NO_ID)
			launch = work->launches.at[task->correlation];
		struct owner owner = launch.is_recorded ? work->operators.at[launch.owner]
							: stand_in(sink, task->key);

		owner_charge(sink, metric, owner, task->duration);
		if (sink->request->timelines &&
		    !timeline_add(
			    &accum_detail(hist_entry(sink->hist, metric, owner.key))->timeline,
			    task->start == NO_TIME ? NAN : (number)task->start, task->duration,
			    (double)task->duration))
			chronicle_miss(sink);
	}
}

static number settled_length(struct intervals *set)
{
	intervals_settle(set);
	return intervals_length(set);
}

static struct gpu_times times_of(struct device *device)
{
	number busy = settled_length(&device->busy);

	return (struct gpu_times){
		.nr_gpus = 1,
		.sums[GPU_BUSY] = busy,
		.sums[GPU_IDLE] = intervals_extent(&device->busy) - busy,
		.sums[GPU_COMPUTE] = settled_length(&device->compute),
		.sums[GPU_COMMUNICATION] = settled_length(&device->communication),
	};
}

void gpu_finish(struct gpu_work *work, struct sink *sink)
{
	static const struct gpu_times unknown = { 1, { NAN, NAN, NAN, NAN } };

	if (work->tasks.nr)
		charge_tasks(work, sink);
	array_for_each(device, &work->devices) {
		struct gpu_times times = times_all_tasks(work, sink) ? times_of(device) : unknown;

		gpu_times_merge(&sink->hist->activity.gpu, &times);
		intervals_release(&device->busy);
		intervals_release(&device->compute);
		intervals_release(&device->communication);
	}
	dict_release(&work->pids);
	array_release(&work->devices);
	dict_release(&work->correlations);
	array_release(&work->launches);
	array_release(&work->tasks);
	array_release(&work->operators);
	*work = (struct gpu_work){ 0 };
}
