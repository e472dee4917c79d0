#include "util/input/format/dftracer/job-io.h"

#include "util/input/format/trace/nesting.h"

/* DFTracer's own category for it, and the one that DFAnalyzer takes for it in DLIO. */
static bool is_compute(const struct trace_event *event)
{
	return span_is(event->cat.text, "compute") || span_is(event->cat.text, "ai_framework");
}

static bool is_chosen_io(const struct trace_event *event, uint32_t key)
{
	return key != NO_ID && is_io_category(event->cat.text);
}

void job_io_add_call(struct sink *sink, const struct trace_record *call, uint32_t key)
{
	struct activity *activity = &sink->hist->activity;

	if (!has_place_in_time(call->start, call->duration))
		return;
	if (is_chosen_io(call->event, key))
		intervals_add(&activity->io, interval_of(call->start, call->duration));
	else if (is_compute(call->event))
		intervals_add(&activity->compute, interval_of(call->start, call->duration));
}

void job_io_add_bytes(struct sink *sink, const struct trace_record *call, uint32_t key,
		      number bytes)
{
	if (key != NO_ID && has_place_in_time(call->start, call->duration))
		sink->hist->activity.io_bytes += bytes;
}

void job_io_add_aggregate(struct sink *sink, const struct trace_event *event, uint32_t key)
{
	if (is_chosen_io(event, key) || is_compute(event))
		sink_warn(sink, "aggregates do not say when their calls ran, so the job's I/O time "
				"and bandwidth leave them out");
}
