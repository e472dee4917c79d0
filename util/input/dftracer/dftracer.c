/*
 * DFTracer traces: one JSON record a line, one file a process. Versions differ in framing, in
 * quoting and in how they name files and hosts, so each value is taken as it comes.
 */
#include "util/input/dftracer/aggregate.h"
#include "util/input/dftracer/transfer.h"
#include "util/input/nesting.h"
#include "util/input/reader.h"
#include "util/input/trace-query.h"

#include <math.h>

#define PROBED_RECORDS 100
#define MICROSECOND 1e3

static const struct metric errors_metric = {
	.name = METRIC_ERRORS,
	.unit = "count",
	.kind = METRIC_ADDITIVE,
	.records = RECORD_CALL,
	.prominence = METRIC_AUXILIARY,
};

/* The text behind hashes. The latest definition holds, since 16-bit hashes collide. */
struct hash_names {
	struct dict hashes;
	ARRAY(const char *) texts; /* by id in `hashes` */
};

/* What a file may say only after the calls that it applies to. It lasts for a second reading. */
struct declared {
	number time_unit;	 /* in nanoseconds */
	struct hash_names ranks; /* by pid */
	struct dict texts;
};

struct trace {
	struct sink *sink;
	size_t duration;      /* a metric */
	size_t bytes, errors; /* NO_ID until a call has a result */
	struct hash_names files, hosts, strings;
	struct dict texts;
	struct nesting nesting;

	struct declared *declared;
	struct trace_record record;
	struct span exec, cmd, cwd; /* of the process that started last */

	bool has_calls;
	const char *late;	       /* what was declared after them, so that they are wrong */
	uint64_t nr_started, nr_ended; /* a stream may hold several processes */

	struct strbuf process, last_hhash, last_pid;
	struct strbuf scratch[NR_FIELD_IDS];
};

static bool has_phase(const struct trace_event *event, char letter, char digit)
{
	struct span phase = event->ph.text;

	return phase.len == 1 && (phase.at[0] == letter || phase.at[0] == digit);
}

static void define_hash(struct trace *trace, struct hash_names *names,
			const struct trace_event *event)
{
	uint32_t id = dict_intern(&names->hashes, trace_event_arg(event, "value").text);
	struct span text = json_text(trace_event_arg(event, "name"), &trace->scratch[0]);

	array_extend(&names->texts, (size_t)id + 1);
	names->texts.at[id] = dict_string(&trace->texts, text);
}

/* An undefined hash stands for itself, which at least keeps different things apart. */
static struct span resolve_hash(const struct hash_names *names, struct json_value hash)
{
	uint32_t id = dict_find(&names->hashes, hash.text);

	return id == NO_ID ? hash.text : span_of(names->texts.at[id]);
}

static void hash_names_release(struct hash_names *names)
{
	dict_release(&names->hashes);
	array_release(&names->texts);
}

static struct span rank_of(const struct trace *trace, const struct trace_event *event)
{
	const struct hash_names *ranks = &trace->declared->ranks;
	uint32_t id = dict_find(&ranks->hashes, event->pid.text);

	return span_of(id == NO_ID ? "" : ranks->texts.at[id]);
}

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
					 : json_text(trace_event_arg(event, "fname"), scratch);
	case FIELD_HOST:
		return event->hhash.type ? resolve_hash(&trace->hosts, event->hhash)
					 : json_text(trace_event_arg(event, "hostname"), scratch);
	default:
		return json_text(trace_event_arg(event, name + strlen(ARGS_PREFIX)), scratch);
	}
}

/* Adds the names behind the start record's hashes, as r.exec, r.cmd and r.cwd. */
static struct query_value member(void *context, struct span name)
{
	struct trace *trace = context;
	struct span text = { 0 };

	if (!span_starts_with(name, "r.") && !span_starts_with(name, "resolved."))
		return trace_record_member(&trace->record, name);
	if (span_ends_with(name, ".exec"))
		text = trace->exec;
	else if (span_ends_with(name, ".cmd"))
		text = trace->cmd;
	else if (span_ends_with(name, ".cwd"))
		text = trace->cwd;
	return (struct query_value){ text.len ? VALUE_TEXT : VALUE_MISSING, text };
}

/* A process is a pid on a host. Its records come in long streaks, so most need no lookup. */
static void note_process(struct trace *trace, const struct trace_event *event)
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
	uint32_t id = sink_key(sink);

	if (id != NO_ID && sink->request->tree)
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
static void nest_call(struct trace *trace, const struct trace_event *event, uint32_t key,
		      number duration)
{
	size_t len = trace->process.len;

	strbuf_addch(&trace->process, ':');
	strbuf_add(&trace->process, event->tid.text);
	nesting_add(&trace->nesting, trace->sink, strbuf_span(&trace->process), key,
		    trace->record.start, duration);
	strbuf_truncate(&trace->process, len);
}

static void add_timed_call(struct trace *trace, const struct trace_event *event)
{
	number duration, moved, item_size = 1;

	if (!json_number(event->dur, &duration) || duration < 0 || !event->name.type) {
		sink_skip_line(trace->sink, event->line, "a call lacks a name or a valid 'dur'");
		return;
	}
	duration *= trace->declared->time_unit;
	uint32_t key = begin_call(trace, event, duration);
	enum transfer transfer = transfer_of(event);

	if (!isnan(trace->record.start))
		hist_cover_time(trace->sink->hist, trace->record.start,
				trace->record.start + duration);
	sink_add_value(trace->sink, trace->duration, key, duration);
	if (trace->sink->request->nesting)
		nest_call(trace, event, key, duration);
	if (!transfer || !json_number(event->ret, &moved))
		return;
	expect_results(trace);
	if (transfer == TRANSFER_ITEMS)
		json_number(event->size, &item_size);
	if (moved < 0)
		add_failures(trace, key, 1);
	else
		sink_add_value(trace->sink, trace->bytes, key, moved * item_size);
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

static void add_aggregate(struct trace *trace, const struct trace_event *event)
{
	number calls = aggregate_calls(event);
	struct summary duration, moved, size = { calls, 1, 1 };

	if (!aggregate_summary(event, "dur", calls, &duration, trace->scratch))
		return; /* a counter sample */
	if (calls < 1 || calls > 0x1p48 || !number_is_whole(calls) || duration.sum < 0) {
		sink_skip_line(trace->sink, event->line, "an aggregate has an impossible total");
		return;
	}
	/* Its `ts` is the start of an interval, which says too little about wall time. */
	uint32_t key = begin_call(trace, event, duration.sum * trace->declared->time_unit / calls);
	enum transfer transfer = transfer_of(event);

	add_summary(trace, trace->duration, key, (uint64_t)calls, duration,
		    trace->declared->time_unit);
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

static int declare_time_unit(struct trace *trace, struct json_value unit, struct error *err)
{
	static const struct {
		const char *name;
		number nanoseconds;
	} units[] = { { "NS", 1 }, { "US", MICROSECOND }, { "MS", 1e6 }, { "SEC", 1e9 } };

	if (!unit.type)
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		if (span_is(unit.text, units[i].name)) {
			if (trace->has_calls && trace->declared->time_unit != units[i].nanoseconds)
				trace->late = "time unit";
			trace->declared->time_unit = units[i].nanoseconds;
			return 0;
		}
	}
	return error_set(err, "time unit '%.*s' is none of NS, US, MS, SEC", SPAN_ARGS(unit.text));
}

/* A process learns its rank in MPI_Init, after many calls. */
static void declare_rank(struct trace *trace, const struct trace_event *event)
{
	struct hash_names *ranks = &trace->declared->ranks;
	struct span rank = json_text(trace_event_arg(event, "value"), &trace->scratch[0]);

	if (!sink_wants(trace->sink, FIELD_RANK) || span_equal(rank, rank_of(trace, event)))
		return;
	uint32_t id = dict_intern(&ranks->hashes, event->pid.text);

	array_extend(&ranks->texts, (size_t)id + 1);
	ranks->texts.at[id] = dict_string(&trace->declared->texts, rank);
	if (trace->has_calls)
		trace->late = "process rank";
}

static int read_metadata(struct trace *trace, const struct trace_event *event, struct error *err)
{
	struct span kind = event->name.text;

	strbuf_reset(&trace->last_hhash); /* which may be about to change its meaning */
	if (span_is(kind, "FH"))
		define_hash(trace, &trace->files, event);
	else if (span_is(kind, "HH"))
		define_hash(trace, &trace->hosts, event);
	else if (span_is(kind, "SH"))
		define_hash(trace, &trace->strings, event);
	else if (span_is(kind, "PR") && span_is(trace_event_arg(event, "name").text, "rank"))
		declare_rank(trace, event);
	else if (span_is(kind, "CM") && span_is(trace_event_arg(event, "name").text, "time_metric"))
		return declare_time_unit(trace, trace_event_arg(event, "value"), err);
	return 0;
}

static struct span keep_resolved(struct trace *trace, const struct hash_names *names,
				 struct json_value hash)
{
	return span_of(dict_string(&trace->texts, resolve_hash(names, hash)));
}

static void read_start(struct trace *trace, const struct trace_event *event)
{
	struct facts *facts = &trace->sink->hist->facts;
	struct strbuf text = { 0 };
	number packed;

	trace->nr_started++;
	trace->exec = keep_resolved(trace, &trace->strings, trace_event_arg(event, "exec_hash"));
	trace->cmd = keep_resolved(trace, &trace->strings, trace_event_arg(event, "cmd_hash"));
	trace->cwd = keep_resolved(trace, &trace->files, trace_event_arg(event, "cwd"));
	facts_add(facts, FACT_PROGRAM, trace->exec);

	strbuf_add(&text, trace->cmd);
	for (size_t i = 0; i < text.len; i++)
		if (text.at[i] == ';')
			text.at[i] = ' ';
	facts_add(facts, FACT_COMMAND, span_trim(strbuf_span(&text)));

	if (json_number(trace_event_arg(event, "version"), &packed) && packed > 0 && packed < 1e9) {
		int version = (int)packed;

		strbuf_reset(&text);
		strbuf_addf(&text, "DFTracer %d.%d.%d", version / 100000, version / 100 % 1000,
			    version % 100);
		facts_add(facts, FACT_RECORDER, strbuf_span(&text));
	}
	strbuf_release(&text);
}

static int read_bookkeeping(struct trace *trace, const struct trace_event *event, struct error *err)
{
	bool is_start = span_is(event->name.text, "start");
	number time;

	if (!is_start && !span_is(event->name.text, "end"))
		return 0;
	if (json_number(event->ts, &time))
		hist_cover_time(trace->sink->hist, time * trace->declared->time_unit,
				time * trace->declared->time_unit);
	if (is_start) {
		read_start(trace, event);
		return 0;
	}
	trace->nr_ended++;
	return declare_time_unit(trace, trace_event_arg(event, "cfg.time_metric"), err);
}

static int read_event(struct trace *trace, const struct trace_event *event, struct error *err)
{
	if (has_phase(event, 'M', '4'))
		return read_metadata(trace, event, err);
	if (span_is(event->cat.text, TRACE_BOOKKEEPING))
		return read_bookkeeping(trace, event, err);
	if (has_phase(event, 'X', '1'))
		add_timed_call(trace, event);
	else if (has_phase(event, 'C', '2') || has_phase(event, 'A', '3'))
		add_aggregate(trace, event);
	else
		sink_skip_line(trace->sink, event->line,
			       "the record's 'ph' is none that DFTracer writes");
	return 0;
}

/* Updates `declared`, and names in `*late` what came too late for some calls, or NULL. */
static int read_trace(struct source *source, struct sink *sink, struct declared *declared,
		      const char **late, struct error *err)
{
	struct trace trace = {
		.sink = sink,
		.duration = hist_add_metric(sink->hist, &trace_duration_metric),
		.bytes = NO_ID,
		.declared = declared,
	};
	struct shapes shapes = { 0 };
	struct trace_event event;
	int ret;

	sink->member = member;
	sink->record = &trace;
	while ((ret = trace_event_next(source, sink, &shapes, &event, err)) > 0) {
		if (read_event(&trace, &event, err) < 0) {
			ret = error_prefix(err, "line %ju", (uintmax_t)event.line);
			break;
		}
	}
	if (trace.nr_started > trace.nr_ended)
		sink_damage(sink, "a process has no end record, so it was cut short");
	*late = trace.late;
	nesting_finish(&trace.nesting, sink);

	sink->record = NULL;
	shapes_release(&shapes);
	strbuf_release(&trace.record.scratch);
	hash_names_release(&trace.files);
	hash_names_release(&trace.hosts);
	hash_names_release(&trace.strings);
	dict_release(&trace.texts);
	strbuf_release(&trace.process);
	strbuf_release(&trace.last_hhash);
	strbuf_release(&trace.last_pid);
	for (size_t i = 0; i < ARRAY_SIZE(trace.scratch); i++)
		strbuf_release(&trace.scratch[i]);
	return ret;
}

static int read_settled(struct source *source, struct sink *sink, struct declared *declared,
			struct error *err)
{
	const char *late;
	int ret = read_trace(source, sink, declared, &late, err);

	if (ret < 0 || !late)
		return ret;
	if (source_rewind(source, err) < 0)
		return error_prefix(err, "its %s is declared after its calls", late);
	sink_reset(sink);
	ret = read_trace(source, sink, declared, &late, err);
	return ret < 0 || !late ? ret : error_set(err, "it declares more than one %s", late);
}

static int read_dftracer(struct source *source, struct sink *sink, struct error *err)
{
	struct declared declared = { .time_unit = MICROSECOND };
	int ret = read_settled(source, sink, &declared, err);

	hash_names_release(&declared.ranks);
	dict_release(&declared.texts);
	return ret;
}

/* A Chrome trace has the same members, but commas between its records and other categories. */
static enum match probe(struct span head)
{
	struct trace_event event;
	struct span line;
	bool has_commas = false, has_events = false;

	for (int i = 0; i < PROBED_RECORDS && head.at; i++) {
		while (head.len && head.at[0] && strchr("\n\r\t ,[", head.at[0])) {
			has_commas |= head.at[0] == ',';
			head = span_skip(head, 1);
		}
		struct json json = json_scan(head);

		trace_event_parse(&json, NULL, &event);
		if (json.state != JSON_OK) {
			if (span_contains(head, "\"traceEvents\""))
				return MATCH_NONE;
			span_next(&head, '\n', &line);
			continue;
		}
		head = span_between(json.at, json.end);
		if (!event.ph.type || !event.cat.type)
			continue;
		if (span_is(event.cat.text, TRACE_BOOKKEEPING) || transfer_of(&event))
			return MATCH_CERTAIN;
		has_events = true;
	}
	return !has_events ? MATCH_NONE : has_commas ? MATCH_WEAK : MATCH_CERTAIN;
}

const struct reader reader_dftracer = {
	.name = "dftracer",
	.default_key = TRACE_DEFAULT_KEY,
	.fields = TRACE_FIELDS | FIELD_BIT(FIELD_RANK),
	.is_trace = true,
	.extensions = "pfw,json,jsonl",
	.probe = probe,
	.read = read_dftracer,
};
