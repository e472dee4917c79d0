#include "util/input/format/dftracer/trace.h"

#include "util/input/format/dftracer/calls.h"
#include "util/input/format/dftracer/declarations.h"

#include <math.h>

static bool has_phase(const struct trace_event *event, char letter, char digit)
{
	struct span phase = event->ph.text;

	return phase.len == 1 && (phase.at[0] == letter || phase.at[0] == digit);
}

enum event_kind event_kind_of(const struct trace_event *event)
{
	if (has_phase(event, 'M', '4'))
		return KIND_METADATA;
	if (span_is(event->cat.text, TRACE_BOOKKEEPING))
		return KIND_BOOKKEEPING;
	if (has_phase(event, 'X', '1'))
		return KIND_TIMED_CALL;
	if (has_phase(event, 'C', '2') || has_phase(event, 'A', '3'))
		return KIND_AGGREGATE;
	return KIND_UNKNOWN;
}

/* Adds the names behind the start record's hashes, as r.exec, r.cmd and r.cwd. */
static struct query_value member(void *context, struct span name)
{
	struct trace *trace = context;
	struct span text = { 0 };

	if (!is_resolved_name(name))
		return trace_record_member(&trace->record, name);
	if (span_ends_with(name, ".exec"))
		text = trace->exec;
	else if (span_ends_with(name, ".cmd"))
		text = trace->cmd;
	else if (span_ends_with(name, ".cwd"))
		text = trace->cwd;
	return (struct query_value){ text.len ? VALUE_TEXT : VALUE_MISSING, text };
}

void trace_init(struct trace *trace, struct sink *sink, struct declared *declared)
{
	*trace = (struct trace){
		.sink = sink,
		.duration = hist_add_metric(sink->hist, &trace_duration_metric),
		.bytes = NO_ID,
		.recursion.is_wanted = request_seeks_recursion(sink->request),
		.declared = declared,
		.first_mark = NAN,
		.last_mark = NAN,
	};
	sink->member = member;
	sink->record = trace;
	repeats_init(&trace->repeats, sink, &trace->recursion, TIME_IN_WHOLES);
	trace->repeats.time_unit = declared->time_unit;
}

int next_new_event(struct trace *trace, struct source *source, struct trace_event *event,
		   struct error *err)
{
	repeats_pass(&trace->repeats, source);
	return trace_event_next(source, trace->sink, &trace->repeats.shapes, event, err);
}

int trace_add(struct trace *trace, const struct trace_event *event, struct error *err)
{
	switch (event_kind_of(event)) {
	case KIND_METADATA:
		return read_metadata(trace, event, err);
	case KIND_BOOKKEEPING:
		return read_bookkeeping(trace, event, err);
	case KIND_TIMED_CALL:
		add_timed_call(trace, event);
		break;
	case KIND_AGGREGATE:
		add_aggregate(trace, event);
		break;
	case KIND_UNKNOWN:
		sink_skip_line(trace->sink, event->line,
			       "the record's 'ph' is none that DFTracer writes");
	}
	return 0;
}

void trace_finish(struct trace *trace)
{
	number unit = trace->declared->time_unit;

	if (!isnan(trace->first_mark))
		hist_cover_time(trace->sink->hist, trace->first_mark * unit,
				trace->last_mark * unit);
	repeats_finish(&trace->repeats);
	chronicle_finish(&trace->chronicle, trace->sink);
	recursion_finish(&trace->recursion, trace->sink->hist);
	nesting_finish(&trace->nesting, trace->sink);
	trace->sink->record = NULL;
	strbuf_release(&trace->record.scratch);
	hash_names_release(&trace->files);
	hash_names_release(&trace->hosts);
	hash_names_release(&trace->strings);
	dict_release(&trace->texts);
	strbuf_release(&trace->process);
	strbuf_release(&trace->thread);
	strbuf_release(&trace->last_hhash);
	strbuf_release(&trace->last_pid);
	for (size_t i = 0; i < ARRAY_SIZE(trace->scratch); i++)
		strbuf_release(&trace->scratch[i]);
}
