#include "util/input/format/dftracer/calls.h"

#include "util/input/format/dftracer/aggregate.h"
#include "util/input/format/dftracer/declarations.h"
#include "util/input/format/dftracer/job-io.h"
#include "util/input/format/dftracer/transfer.h"
#include "util/input/format/trace/place.h"

#include <math.h>

static const struct metric errors_metric = {
	.name = METRIC_ERRORS,
	.unit = "count",
	.kind = METRIC_ADDITIVE,
	.records = RECORD_CALL,
	.prominence = METRIC_AUXILIARY,
};

static struct span field_value(struct trace *trace, const struct trace_event *event, int id,
			       const char *name)
{
	struct strbuf *scratch = &trace->scratch[id];

	switch (id) {
	case FIELD_CAT:
		return json_text(event->cat, scratch);
	case FIELD_NAME:
		return json_text(event->name, scratch);
	case FIELD_FILE:
		return event->fhash.type ? resolve_hash(&trace->files, event->fhash)
					 : json_text(event->fname, scratch);
	case FIELD_HOST:
		return event->hhash.type ? resolve_hash(&trace->hosts, event->hhash)
					 : json_text(event->hostname, scratch);
	default:
		return json_text(trace_event_arg(event, name + strlen(ARGS_PREFIX)), scratch);
	}
}

/* A process is a pid on a host. Its records come in long streaks, so most need no lookup. */
void note_process(struct trace *trace, const struct trace_event *event)
{
	struct facts *facts = &trace->sink->hist->facts;

	if (event->hhash.text.len &&
	    span_equal(event->hhash.text, strbuf_span(&trace->last_hhash)) &&
	    span_equal(event->pid.text, strbuf_span(&trace->last_pid)))
		return;
	struct span host = field_value(trace, event, FIELD_HOST, NULL);

	strbuf_reset(&trace->process);
	strbuf_add(&trace->process, host);
	strbuf_addch(&trace->process, ':');
	strbuf_add(&trace->process, event->pid.text);
	facts_add(facts, FACT_PROCESS, strbuf_span(&trace->process));
	facts_add(facts, FACT_HOST, host);
	strbuf_reset(&trace->last_hhash);
	strbuf_add(&trace->last_hhash, event->hhash.text);
	strbuf_reset(&trace->last_pid);
	strbuf_add(&trace->last_pid, event->pid.text);
}

/* Accounts for a call, or an aggregate of calls that took `duration` each, and returns its key. */
static uint32_t begin_call(struct trace *trace, const struct trace_event *event, number duration)
{
	struct sink *sink = trace->sink;
	const struct key_layout *key = &sink->request->key;
	number start = NAN;

	trace->has_calls = true;
	note_process(trace, event);
	json_number(event->ts, &start);
	sink->fields[FIELD_PID] = event->pid.text;
	sink->fields[FIELD_TID] = event->tid.text;
	if (sink_wants(sink, FIELD_RANK))
		sink->fields[FIELD_RANK] = rank_of(trace, event);
	for (int id = FIELD_CAT; id <= FIELD_HOST; id++)
		if (sink_wants(sink, id))
			sink->fields[id] = field_value(trace, event, id, NULL);
	for (const struct field *field = key->fields; field < key->fields + key->nr; field++)
		if (field->id >= FIELD_ARGS)
			sink->fields[field->id] = field_value(trace, event, field->id, field->name);
	trace->record.event = event;
	trace->record.start = start * trace->declared->time_unit;
	trace->record.duration = duration;
	place_call(sink, process_of(event), trace->record.start);
	uint32_t id = sink_key(sink);

	if (id != NO_ID && sink->request->classes)
		trace_count_resources(sink, &trace->record.scratch);
	return id;
}

/* Without results, which the tracer leaves out by default, both are unknown and not zero. */
static void expect_results(struct trace *trace)
{
	if (trace->bytes != NO_ID)
		return;
	trace->bytes = hist_add_metric(trace->sink->hist, &trace_bytes_metric);
	trace->errors = hist_add_metric(trace->sink->hist, &errors_metric);
}

static void add_failures(struct trace *trace, uint32_t key, uint64_t count)
{
	accum_add_weight(hist_entry(trace->sink->hist, trace->errors, key), count, count);
}

/* Follows begin_call(), which leaves the host and pid in `process`. */
static void add_to_thread(struct trace *trace, const struct trace_event *event, uint32_t key,
			  number duration)
{
	size_t len = trace->process.len;

	strbuf_addch(&trace->process, ':');
	strbuf_add(&trace->process, event->tid.text);
	nesting_add(&trace->nesting, trace->sink, strbuf_span(&trace->process), key,
		    trace->record.start, duration);
	chronicle_add(&trace->chronicle, trace->sink, strbuf_span(&trace->process), key,
		      trace->record.start, duration);
	strbuf_truncate(&trace->process, len);
}

/* Tells a record's thread from others by its own text, as a piece of a file must. */
static struct span thread_as_written(struct trace *trace, const struct trace_event *event)
{
	const struct span parts[] = { event->hhash.text, event->hostname.text, event->pid.text,
				      event->tid.text };

	strbuf_reset(&trace->thread);
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		strbuf_add(&trace->thread, parts[i]);
		strbuf_addch(&trace->thread, '\0');
	}
	return strbuf_span(&trace->thread);
}

void add_timed_call(struct trace *trace, const struct trace_event *event)
{
	number start, duration, moved, item_size = 1;

	if (!json_number(event->dur, &duration) || duration < 0 || !event->name.type) {
		sink_skip_line(trace->sink, event->line, "a call lacks a name or a valid 'dur'");
		return;
	}
	if (json_is_given(event->ts) && !json_number(event->ts, &start)) {
		sink_skip_line(trace->sink, event->line, "a call's 'ts' is not a number");
		return;
	}
	duration *= trace->declared->time_unit;
	uint32_t key = begin_call(trace, event, duration);
	enum transfer transfer = transfer_of(event);

	if (trace->sink->request->lists_args)
		trace_list_args(trace->sink, event);
	if (!isnan(trace->record.start))
		hist_cover_time(trace->sink->hist, trace->record.start,
				trace->record.start + duration);
	sink_add_value(trace->sink, trace->duration, key, duration);
	if (trace->sink->request->nesting || chronicle_is_wanted(trace->sink))
		add_to_thread(trace, event, key, duration);
	uint32_t thread = NO_ID;

	if (recursion_concerns(&trace->recursion, key, event->cat.text))
		thread = recursion_add(&trace->recursion, thread_as_written(trace, event), key,
				       trace->record.start, duration);
	/* A repeat would not come this way, so a phase is never one. */
	bool may_repeat = !note_phase(trace->sink, process_of(event),
				      json_text(event->name, &trace->scratch[FIELD_NAME]),
				      trace->record.start, duration);

	if (trace->sink->request->job_io)
		job_io_add_call(trace->sink, &trace->record, key);
	if (!transfer || !event->ret.type) {
		if (may_repeat)
			repeats_note(&trace->repeats, key, thread, TRANSFER_NONE);
		return;
	}
	if (!json_number(event->ret, &moved))
		return;
	expect_results(trace);
	if (may_repeat)
		repeats_note(&trace->repeats, key, thread, transfer);
	if (transfer == TRANSFER_ITEMS)
		json_number(event->size, &item_size);
	if (moved < 0) {
		add_failures(trace, key, 1);
		return;
	}
	sink_add_value(trace->sink, trace->bytes, key, moved * item_size);
	chronicle_add_bytes(&trace->chronicle, trace->sink, moved * item_size);
	if (trace->sink->request->job_io)
		job_io_add_bytes(trace->sink, &trace->record, key, moved * item_size);
}

static void add_summary(struct trace *trace, size_t metric, uint32_t key, uint64_t nr_calls,
			struct summary summary, number scale)
{
	struct accum *entry = hist_entry(trace->sink->hist, metric, key);

	if (nr_calls == 1)
		sink_add_value(trace->sink, metric, key, summary.sum * scale);
	else if (isnan(summary.min) || isnan(summary.max))
		accum_add_weight(entry, nr_calls, summary.sum * scale);
	else
		accum_add_bounded(entry, nr_calls, summary.sum * scale,
				  (double)(summary.min * scale), (double)(summary.max * scale));
}

static void add_aggregate_results(struct trace *trace, const struct trace_event *event,
				  uint32_t key, number calls)
{
	enum transfer transfer = transfer_of(event);
	struct summary moved, size = { calls, 1, 1 };

	if (!transfer || !aggregate_summary(event, "ret", calls, &moved, trace->scratch))
		return;
	if (transfer == TRANSFER_ITEMS &&
	    !aggregate_summary(event, "size", calls, &size, trace->scratch))
		size = (struct summary){ calls, 1, 1 };
	if (size.min < size.max)
		sink_warn(trace->sink,
			  "some aggregates of fread or fwrite mix item sizes, so their "
			  "bytes are a lower bound");

	/* How many failed is known only if all did; otherwise it is at least one. */
	uint64_t failed = moved.max < 0 || moved.sum <= -calls ? (uint64_t)calls : moved.min < 0;

	expect_results(trace);
	add_failures(trace, key, failed);
	if (failed == calls)
		return;
	if (failed)
		moved = (struct summary){ moved.sum + 1, NAN, NAN };
	add_summary(trace, trace->bytes, key, (uint64_t)calls - failed, moved,
		    isnan(size.min) ? size.sum / calls : size.min);
}

bool add_aggregate(struct trace *trace, const struct trace_event *event)
{
	number calls = aggregate_calls(event);
	struct summary duration;

	if (!aggregate_summary(event, "dur", calls, &duration, trace->scratch))
		return false;
	if (calls < 1 || calls > 0x1p48 || !number_is_whole(calls) || duration.sum < 0) {
		sink_skip_line(trace->sink, event->line, "an aggregate has an impossible total");
		return false;
	}
	/* Its `ts` is the start of an interval, which says too little about wall time. */
	uint32_t key = begin_call(trace, event, duration.sum * trace->declared->time_unit / calls);

	add_summary(trace, trace->duration, key, (uint64_t)calls, duration,
		    trace->declared->time_unit);
	add_aggregate_results(trace, event, key, calls);
	if (trace->sink->request->job_io)
		job_io_add_aggregate(trace->sink, event, key);
	chronicle_miss(trace->sink);
	return true;
}
