/*
 * Chrome trace events, as PyTorch, clang and Node write them. A span is one event, or a pair that
 * is made into one; events of other phases take no time.
 */
#include "util/input/format/chrome/document.h"
#include "util/input/format/chrome/gpu.h"
#include "util/input/format/chrome/pending.h"
#include "util/input/format/trace/chronicle.h"
#include "util/input/format/trace/member.h"
#include "util/input/format/trace/nesting.h"
#include "util/input/format/trace/place.h"
#include "util/input/formats.h"

#include <math.h>

#define STEP_NAME "ProfilerStep"
#define DAY (86400 * INT64_C(1000000000))

struct chrome {
	struct sink *sink;
	struct document document;
	size_t duration; /* the metric */
	struct nesting nesting;
	struct gpu_work gpu;
	struct chronicle chronicle;
	struct trace_record record;
	struct pending on_threads, asynchronous;
	struct pending stray_ends; /* of asynchronous spans, whose beginnings may yet come */
	struct pending at_zero; /* spans that start at 0, which may mean that they have no time */
	bool counts_from_zero;	/* some span starts within a day of 0 */
	struct recursion recursion;
	struct repeats repeats;

	struct strbuf identity, last_pid, joined_args, joined_dur;
	struct strbuf scratch[NR_FIELD_IDS];
};

/* Microseconds as whole nanoseconds, or NAN. A double would lose the fraction of a time of day. */
static number nanoseconds(struct json_value value)
{
	struct span fraction = value.text, whole;
	number time, digit = MICROSECOND, rest = 0;

	if (!span_next(&fraction, '.', &whole) || !number_parse(whole, &time))
		return NAN;
	for (size_t i = 0; i < fraction.len; i++) {
		if (fraction.at[i] < '0' || fraction.at[i] > '9')
			return json_number(value, &time) ? rintl(time * MICROSECOND) : NAN;
		digit /= 10;
		rest += digit * (fraction.at[i] - '0');
	}
	return rintl(time * MICROSECOND + (whole.at[0] == '-' ? -rest : rest));
}

/* Values hold no NUL, so one keeps them apart. */
static void add_part(struct strbuf *identity, struct span part)
{
	strbuf_add(identity, part);
	strbuf_addch(identity, '\0');
}

static struct span thread_of(struct chrome *chrome, const struct trace_event *event)
{
	strbuf_reset(&chrome->identity);
	add_part(&chrome->identity, event->pid.text);
	add_part(&chrome->identity, event->tid.text);
	return strbuf_span(&chrome->identity);
}

/* Asynchronous spans of one category and id share a track, whichever thread writes them. */
static struct span track_of(struct chrome *chrome, const struct trace_event *event)
{
	struct json_value local = json_find(event->id2, span_of("local"));
	struct json_value id = local.type ? local : json_find(event->id2, span_of("global"));

	strbuf_reset(&chrome->identity);
	add_part(&chrome->identity, event->cat.text);
	add_part(&chrome->identity, event->scope.text);
	add_part(&chrome->identity, id.type ? id.text : event->id.text);
	add_part(&chrome->identity, local.type ? event->pid.text : span_of(""));
	return strbuf_span(&chrome->identity);
}

static struct span pairing_of(struct chrome *chrome, const struct trace_event *event, bool async)
{
	if (!async)
		return thread_of(chrome, event);
	track_of(chrome, event);
	add_part(&chrome->identity, event->name.text);
	return strbuf_span(&chrome->identity);
}

/* clang's totals repeat the time of other spans, and PyTorch's profilers span the recording. */
static bool is_summary(const struct trace_event *event)
{
	if (span_starts_with(event->name.text, "Total "))
		return nanoseconds(event->ts) == 0 && trace_event_arg(event, "count").type;
	return span_is(event->cat.text, "Trace") &&
	       (span_is(event->pid.text, "Spans") ||
		span_starts_with(event->name.text, "PyTorch Profiler"));
}

static void set_field(struct chrome *chrome, int field, struct json_value value)
{
	if (sink_wants(chrome->sink, field))
		chrome->sink->fields[field] = json_text(value, &chrome->scratch[field]);
}

/* A whole span may have repeats, which go by its slot. The args of a pair are joined afterwards. */
static struct json_value arg_of(const struct trace_event *event, struct json_value slot,
				const char *name)
{
	return span_is(event->ph.text, "X") ? slot : trace_event_arg(event, name);
}

static void set_fields(struct chrome *chrome, const struct trace_event *event)
{
	struct sink *sink = chrome->sink;
	const struct key_layout *key = &sink->request->key;

	set_field(chrome, FIELD_CAT, event->cat);
	set_field(chrome, FIELD_NAME, event->name);
	set_field(chrome, FIELD_PID, event->pid);
	set_field(chrome, FIELD_TID, event->tid);
	/* With its number, a step would pair with no step of another run. */
	if (span_starts_with(event->name.text, STEP_NAME "#"))
		sink->fields[FIELD_NAME] = span_of(STEP_NAME);
	if (sink_wants(sink, FIELD_FILE))
		set_field(chrome, FIELD_FILE, arg_of(event, event->fname, "fname"));
	sink->fields[FIELD_RANK] = strbuf_span(&chrome->document.rank);
	sink->fields[FIELD_HOST] = strbuf_span(&chrome->document.host);
	if (sink_wants(sink, FIELD_HOST) && !chrome->document.host.len)
		set_field(chrome, FIELD_HOST, arg_of(event, event->hostname, "hostname"));
	for (size_t i = 0; i < key->nr; i++) {
		const struct field *field = &key->fields[i];

		if (field->id >= FIELD_ARGS)
			set_field(chrome, field->id,
				  trace_event_arg(event, field->name + strlen(ARGS_PREFIX)));
	}
}

/* PyTorch writes a GPU's number, or -1 for its own overhead, as the pid of these. */
static bool has_false_pid(struct span cat)
{
	return span_starts_with(cat, "gpu_") || span_is(cat, "kernel") ||
	       span_is(cat, "cuda_sync") || span_is(cat, "overhead");
}

/* Ranks in containers may all have the same pid. */
static void note_process(struct chrome *chrome, const struct trace_event *event)
{
	struct strbuf *process = &chrome->identity;

	if (span_equal(event->pid.text, strbuf_span(&chrome->last_pid)) ||
	    has_false_pid(event->cat.text))
		return;
	strbuf_reset(&chrome->last_pid);
	strbuf_add(&chrome->last_pid, event->pid.text);
	strbuf_reset(process);
	strbuf_addf(process, "%s:%s", strbuf_str(&chrome->document.rank),
		    strbuf_str(&chrome->last_pid));
	facts_add(&chrome->sink->hist->facts, FACT_PROCESS, strbuf_span(process));
}

/* What a GPU's copy or fill moved. */
static void add_bytes(struct chrome *chrome, const struct trace_event *event, uint32_t key)
{
	struct sink *sink = chrome->sink;
	struct json_value moved = trace_event_arg(event, "bytes");
	number bytes;

	if (json_number(moved, &bytes) && bytes >= 0) {
		sink_add_value(sink, hist_add_metric(sink->hist, &trace_bytes_metric), key, bytes);
		chronicle_add_bytes(&chrome->chronicle, sink, bytes);
	} else if (json_is_given(moved)) {
		sink_skip_line(sink, event->line, "a span's bytes are not a number of 0 or more");
	}
}

/* Returns whether it is a phase. PyTorch repeats an annotation on each GPU stream that it used. */
static bool place_span(struct chrome *chrome, const struct trace_event *event, number start,
		       number duration)
{
	struct process_name process = { .pid = event->pid.text };

	place_call(chrome->sink, process, start);
	return !span_is(event->cat.text, "gpu_user_annotation") &&
	       note_phase(chrome->sink, process, json_text(event->name, &chrome->record.scratch),
			  start, duration);
}

enum span_origin {
	SPAN_AT_HAND, /* the very event that the document gave last, which is on a thread */
	SPAN_ON_THREAD,
	SPAN_ON_TRACK,
};

/* Repeats skip this function, so a span with any further effect must not be noted as one. */
static void add_span_at(struct chrome *chrome, const struct trace_event *event, number start,
			enum span_origin origin)
{
	struct sink *sink = chrome->sink;
	number duration = nanoseconds(event->dur);

	if (isnan(duration) || duration < 0 || !event->name.type) {
		sink_skip_line(sink, event->line, "a span lacks a name or a duration of 0 or more");
		return;
	}
	if (isnan(start) && json_is_given(event->ts)) {
		sink_skip_line(sink, event->line, "a span's 'ts' is not a number");
		return;
	}
	if (sink->request->lists_args)
		trace_list_args(sink, event);
	set_fields(chrome, event);
	bool is_phase = place_span(chrome, event, start, duration);

	chrome->record.event = event;
	chrome->record.start = start;
	chrome->record.duration = duration;
	sink->member = trace_record_member;
	sink->record = &chrome->record;
	uint32_t key = sink_key(sink);

	if (key != NO_ID && sink->request->classes)
		trace_count_resources(sink, &chrome->record.scratch);

	sink_add_value(sink, chrome->duration, key, duration);
	if (!isnan(start))
		hist_cover_time(sink->hist, start, start + duration);
	note_process(chrome, event);

	bool may_recur = recursion_concerns(&chrome->recursion, key, event->cat.text);
	bool has_bytes = span_starts_with(event->cat.text, "gpu_mem");
	struct span thread = { 0 };
	uint32_t thread_id = NO_ID;

	if (may_recur || sink->request->nesting || sink->request->nr_slowest)
		thread = origin == SPAN_ON_TRACK ? track_of(chrome, event)
						 : thread_of(chrome, event);
	if (chronicle_is_wanted(sink))
		chronicle_add(&chrome->chronicle, sink, thread, key, start, duration);
	if (has_bytes)
		add_bytes(chrome, event, key);
	nesting_add(&chrome->nesting, sink, thread, key, start, duration);
	gpu_add_span(&chrome->gpu, &chrome->nesting, sink, &chrome->record, key);
	if (may_recur)
		thread_id = recursion_add(&chrome->recursion, thread, key, start, duration);
	/* A repeat adds nothing but its duration. */
	if (origin == SPAN_AT_HAND && !is_phase && !has_bytes &&
	    !gpu_follows(&chrome->gpu, sink, event->cat.text))
		repeats_note(&chrome->repeats, key, thread_id, TRANSFER_NONE);
}

static void add_span(struct chrome *chrome, const struct trace_event *event, bool on_thread)
{
	add_span_at(chrome, event, nanoseconds(event->ts),
		    on_thread ? SPAN_ON_THREAD : SPAN_ON_TRACK);
}

static void add_whole_span(void *chrome, const struct trace_event *event)
{
	add_span(chrome, event, true);
}

/* PyTorch writes 0 for a time that the GPU did not report. Only other spans can tell. */
static void read_whole_span(struct chrome *chrome, const struct trace_event *event)
{
	number start = nanoseconds(event->ts);

	if (!chrome->counts_from_zero && start == 0) {
		pending_push(&chrome->at_zero, span_of(""), event, start);
		return;
	}
	if (!chrome->counts_from_zero && start < DAY) {
		chrome->counts_from_zero = true;
		chrome->repeats.earliest = 1; /* a span at 0 may be a summary */
		pending_replay(&chrome->at_zero, add_whole_span, chrome);
	}
	add_span_at(chrome, event, start, SPAN_AT_HAND);
}

static void settle_spans_at_zero(struct chrome *chrome)
{
	struct time_range others = chrome->sink->hist->time;
	struct strbuf count = { 0 };

	if (!others.known || others.start < MAX(DAY, others.end - others.start))
		pending_replay(&chrome->at_zero, add_whole_span, chrome);
	if (!chrome->at_zero.nr)
		return;
	number_format_count(&count, chrome->at_zero.nr, "span");
	sink_warn(chrome->sink, "left out %s without a time ('ts' is 0) in '%s'",
		  strbuf_str(&count), chrome->sink->path);
	strbuf_release(&count);
}

static struct span members_of(struct json_value object)
{
	if (!object.type)
		return object.text;
	return span_trim((struct span){ object.text.at + 1, object.text.len - 2 });
}

/* Makes a beginning into a whole span. The end's arguments go first, so they are found first. */
static void join_end(struct chrome *chrome, struct trace_event *span, const struct trace_event *end)
{
	number duration = nanoseconds(end->ts) - nanoseconds(span->ts);
	struct strbuf *dur = &chrome->joined_dur, *args = &chrome->joined_args;
	struct span added = members_of(end->args);

	strbuf_reset(dur);
	if (duration >= 0 && number_is_whole(duration))
		strbuf_addf(dur, "%ju.%03ju", (uintmax_t)duration / MICROSECOND,
			    (uintmax_t)duration % MICROSECOND);
	span->dur = (struct json_value){ JSON_WORD, strbuf_span(dur) };
	if (!added.len)
		return;
	strbuf_reset(args);
	strbuf_addf(args, "{%.*s%s%.*s}", SPAN_ARGS(added), span_ends_with(added, ",") ? "" : ",",
		    SPAN_ARGS(members_of(span->args)));
	span->args = (struct json_value){ JSON_OBJECT, strbuf_span(args) };
}

static struct pending *pending_of(struct chrome *chrome, bool async)
{
	return async ? &chrome->asynchronous : &chrome->on_threads;
}

static void begin_span(struct chrome *chrome, const struct trace_event *event, bool async)
{
	pending_push(pending_of(chrome, async), pairing_of(chrome, event, async), event,
		     nanoseconds(event->ts));
}

static void add_pair(struct chrome *chrome, struct trace_event *span, const struct trace_event *end,
		     bool async)
{
	if (span_is(span->cat.text, TRACE_BOOKKEEPING))
		return;
	join_end(chrome, span, end);
	/* clang writes #include as asynchronous, but its thread does nothing else meanwhile. */
	add_span(chrome, span, !async || span_is(span->cat.text, "Source"));
}

/* Does the open span start after this end, or may an end that was written earlier be its own? */
static bool is_out_of_order(const struct chrome *chrome, struct span pairing, number end)
{
	number start = pending_time(&chrome->asynchronous, pairing);

	return isfinite(start) &&
	       (start > end || start <= pending_time(&chrome->stray_ends, pairing));
}

static void end_span(struct chrome *chrome, const struct trace_event *end, bool async)
{
	struct span pairing = pairing_of(chrome, end, async);
	number time = nanoseconds(end->ts);
	struct trace_event span;

	if (!(async && is_out_of_order(chrome, pairing, time)) &&
	    pending_pop(pending_of(chrome, async), pairing, &span))
		add_pair(chrome, &span, end, async);
	else if (async)
		pending_push(&chrome->stray_ends, pairing, end, time);
	else
		sink_skip_line(chrome->sink, end->line, "an 'E' event follows no 'B' event");
}

static void read_metadata(struct chrome *chrome, const struct trace_event *event)
{
	if (span_is(event->name.text, "process_name"))
		facts_add(&chrome->sink->hist->facts, FACT_PROGRAM,
			  json_text(trace_event_arg(event, "name"), &chrome->scratch[FIELD_NAME]));
}

static void read_event(struct chrome *chrome, const struct trace_event *event)
{
	int phase =
		event->ph.type == JSON_STRING && event->ph.text.len == 1 ? *event->ph.text.at : 0;

	switch (phase) {
	case 'X':
		if (!span_is(event->cat.text, TRACE_BOOKKEEPING) && !is_summary(event))
			read_whole_span(chrome, event);
		break;
	case 'B':
	case 'b':
	case 'S': /* S and F are the older b and e */
		begin_span(chrome, event, phase != 'B');
		break;
	case 'E':
	case 'e':
	case 'F':
		end_span(chrome, event, phase != 'E');
		break;
	case 'M':
		read_metadata(chrome, event);
		break;
	case 0: /* Some writers end the array with {}, to spare themselves a last comma. */
		if (members_of((struct json_value){ JSON_OBJECT, event->text }).len)
			sink_skip_line(chrome->sink, event->line, "an event has no valid 'ph'");
		break;
	default:
		repeats_ignore(&chrome->repeats);
	}
}

static void add_to_stray_ends(void *context, const struct trace_event *begin)
{
	struct chrome *chrome = context;

	/* Half a nanosecond puts it before an end of the same time. */
	pending_push(&chrome->stray_ends, span_of(""), begin, nanoseconds(begin->ts) - 0.5);
}

static void read_again(void *chrome, const struct trace_event *event)
{
	read_event(chrome, event);
}

/* Each thread writes its own buffer, so an end may precede its beginning in the file. */
static void pair_by_time(struct chrome *chrome)
{
	if (!chrome->stray_ends.nr)
		return;
	pending_replay(&chrome->asynchronous, add_to_stray_ends, chrome);
	pending_replay(&chrome->stray_ends, read_again, chrome);
}

/* Asynchronous work often outlives a recording, so that is no damage. */
static void report_unpaired(struct chrome *chrome)
{
	uint64_t nr_async = chrome->asynchronous.nr + chrome->stray_ends.nr;
	struct strbuf text = { 0 };

	if (chrome->on_threads.nr) {
		strbuf_addstr(&text, "no 'E' event ends ");
		number_format_count(&text, chrome->on_threads.nr, "span");
		sink_damage(chrome->sink, strbuf_str(&text));
	}
	if (nr_async) {
		strbuf_reset(&text);
		number_format_count(&text, nr_async, "asynchronous span");
		sink_warn(chrome->sink, "left out %s with only one end in '%s'", strbuf_str(&text),
			  chrome->sink->path);
	}
	strbuf_release(&text);
}

static void conclude(struct chrome *chrome)
{
	struct hist *hist = chrome->sink->hist;

	repeats_finish(&chrome->repeats);
	pair_by_time(chrome);
	settle_spans_at_zero(chrome);
	report_unpaired(chrome);
	chronicle_finish(&chrome->chronicle, chrome->sink);
	recursion_finish(&chrome->recursion, hist);
	nesting_finish(&chrome->nesting, chrome->sink);
	gpu_finish(&chrome->gpu, chrome->sink);
	facts_add(&hist->facts, FACT_HOST, strbuf_span(&chrome->document.host));
	survey_set_file(&chrome->sink->profile.survey, strbuf_span(&chrome->document.rank),
			chrome->document.epoch);
	/* Each file of a run may count from a time of its own. */
	hist_shift(hist, chrome->document.epoch);
}

static void chrome_release(struct chrome *chrome)
{
	document_release(&chrome->document);
	pending_release(&chrome->on_threads);
	pending_release(&chrome->asynchronous);
	pending_release(&chrome->stray_ends);
	pending_release(&chrome->at_zero);
	strbuf_release(&chrome->identity);
	strbuf_release(&chrome->last_pid);
	strbuf_release(&chrome->joined_args);
	strbuf_release(&chrome->joined_dur);
	strbuf_release(&chrome->record.scratch);
	for (size_t i = 0; i < ARRAY_SIZE(chrome->scratch); i++)
		strbuf_release(&chrome->scratch[i]);
}

static int read_chrome(struct source *source, struct sink *sink, struct error *err)
{
	struct chrome chrome = {
		.sink = sink,
		.duration = hist_add_metric(sink->hist, &trace_duration_metric),
		.recursion.is_wanted = request_seeks_recursion(sink->request),
	};
	struct trace_event event;

	repeats_init(&chrome.repeats, sink, &chrome.recursion, TIME_IN_THOUSANDTHS);
	chrome.repeats.earliest = DAY;
	int ret = document_open(&chrome.document, source, sink, &chrome.repeats, err);

	while (ret >= 0 && (ret = document_next(&chrome.document, &event, err)) > 0)
		read_event(&chrome, &event);
	conclude(&chrome);
	chrome_release(&chrome);
	return ret;
}

const struct reader reader_chrome = {
	.name = "chrome",
	.stack_advice = TRACE_STACK_ADVICE,
	.default_key = TRACE_DEFAULT_KEY,
	.fields = TRACE_FIELDS | FIELD_BIT(FIELD_RANK),
	.droppable = ALL_FIELDS,
	.extensions = "json",
	.is_trace = true,
	.probe = document_probe,
	.read = read_chrome,
};
