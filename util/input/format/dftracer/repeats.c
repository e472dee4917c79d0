#include "util/input/format/dftracer/repeats.h"

#include "util/base/alloc.h"
#include "util/base/digits.h"
#include "util/hist/batch.h"

#define SLOT_BIT(member) (1U << TRACE_SLOT(member))

/* What the hist does not have yet. */
struct repeats {
	uint64_t first_start, last_end; /* in the trace's own unit */
	struct batches durations, bytes;
};

void repeats_prepare(struct trace *trace)
{
	const struct sink *sink = trace->sink;
	uint32_t telling = SLOT_BIT(ph) | SLOT_BIT(cat) | SLOT_BIT(name) | SLOT_BIT(pid) |
			   SLOT_BIT(hhash) | SLOT_BIT(hostname);

	if (!sink->shortcuts.repeats)
		return;
	if (sink_wants(sink, FIELD_FILE))
		telling |= SLOT_BIT(fhash) | SLOT_BIT(fname);
	if (sink_wants(sink, FIELD_TID) || sink->request->classes)
		telling |= SLOT_BIT(tid);
	trace->shapes.telling = telling;
}

static struct repeats *repeats_new(const struct sink *sink)
{
	struct repeats *repeats = must_calloc(1, sizeof(*repeats));

	repeats->first_start = UINT64_MAX;
	repeats->durations.hist = repeats->bytes.hist = sink->hist;
	repeats->durations.sketched = repeats->bytes.sketched = sink->request->percentiles;
	return repeats;
}

void repeats_note(struct trace *trace, const struct trace_event *event, uint32_t key,
		  enum transfer transfer)
{
	if (!trace->sink->shortcuts.repeats || !event->shape)
		return;
	event->shape->note = (struct shape_note){ trace->era, key, transfer };
	if (!trace->repeats)
		trace->repeats = repeats_new(trace->sink);
	trace->repeats->durations.metric = trace->duration;
	trace->repeats->bytes.metric = trace->bytes;
}

ALWAYS_INLINE bool digits_at(const struct shape *shape, const char *record, size_t slot,
			     uint64_t *out)
{
	return digits_parse_padded(shape_value(shape, record, slot).text, out);
}

static inline bool multiply(uint64_t a, uint64_t b, int64_t *out)
{
	return !__builtin_mul_overflow(a, b, out) && *out < ACCUM_WHOLE_LIMIT;
}

static const size_t thread_slots[] = { TRACE_SLOT(hhash), TRACE_SLOT(hostname), TRACE_SLOT(pid),
				       TRACE_SLOT(tid) };

struct span thread_as_written(struct trace *trace, const struct json_value *slots)
{
	strbuf_reset(&trace->thread);
	for (size_t i = 0; i < ARRAY_SIZE(thread_slots); i++) {
		strbuf_add(&trace->thread, slots[thread_slots[i]].text);
		strbuf_addch(&trace->thread, '\0');
	}
	return strbuf_span(&trace->thread);
}

static void follow_repeat(struct trace *trace, const struct shape *shape, const char *record,
			  uint64_t start, int64_t nanoseconds)
{
	struct json_value slots[SHAPE_SLOTS];

	if (!recursion_concerns(&trace->recursion, shape->note.key,
				shape_value(shape, record, TRACE_SLOT(cat)).text))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(thread_slots); i++)
		slots[thread_slots[i]] = shape_value(shape, record, thread_slots[i]);
	recursion_add(&trace->recursion, thread_as_written(trace, slots), shape->note.key,
		      (number)start * trace->declared->time_unit, nanoseconds);
}

/* It leaves a call with a fraction, a sign or a huge number to add_timed_call(). */
static bool add_repeat(struct trace *trace, const struct shape *shape, const char *record,
		       uint64_t time_unit)
{
	const struct shape_note *note = &shape->note;
	struct repeats *repeats = trace->repeats;
	uint64_t start, duration, moved, item_size = 1;
	int64_t nanoseconds, bytes;

	/* Any number stands in for an absent result, since the CPU cannot guess which have one. */
	bool is_transfer = note->kind != TRANSFER_NONE;
	size_t result = TRACE_SLOT(dur) + is_transfer * (TRACE_SLOT(ret) - TRACE_SLOT(dur));

	if (!digits_at(shape, record, TRACE_SLOT(ts), &start) ||
	    !digits_at(shape, record, TRACE_SLOT(dur), &duration) ||
	    !digits_at(shape, record, result, &moved) ||
	    (note->kind == TRANSFER_ITEMS &&
	     !digits_at(shape, record, TRACE_SLOT(size), &item_size)) ||
	    !multiply(duration, time_unit, &nanoseconds) || !multiply(moved, item_size, &bytes))
		return false;
	batches_add(&repeats->durations, note->key, nanoseconds, true);
	batches_add(&repeats->bytes, note->key, bytes, is_transfer);
	repeats->first_start = MIN(repeats->first_start, start);
	repeats->last_end = MAX(repeats->last_end, start + duration);
	if (recursion_follows(&trace->recursion, note->key))
		follow_repeat(trace, shape, record, start, nanoseconds);
	return true;
}

static void add_repeats(struct trace *trace, struct source *source)
{
	shape_matcher *match = shapes_best_matcher();
	uint64_t time_unit = (uint64_t)trace->declared->time_unit;
	struct span text = source->window;
	uint64_t line = source->line;

	for (;;) {
		trace_skip_framing(&text, &line);
		const struct shape *shape = match(&trace->shapes, text);

		if (!shape || shape->note.era != trace->era ||
		    !add_repeat(trace, shape, text.at, time_unit))
			break;
		text = span_skip(text, shape->len);
		line += shape->newlines;
	}
	source->window = text;
	source->line = line;
}

int next_new_event(struct trace *trace, struct source *source, struct trace_event *event,
		   struct error *err)
{
	if (trace->repeats)
		add_repeats(trace, source);
	return trace_event_next(source, trace->sink, &trace->shapes, event, err);
}

void repeats_finish(struct trace *trace)
{
	struct repeats *repeats = trace->repeats;
	number time_unit = trace->declared->time_unit;

	if (!repeats)
		return;
	batches_flush(&repeats->durations);
	batches_flush(&repeats->bytes);
	if (repeats->first_start <= repeats->last_end)
		hist_cover_time(trace->sink->hist, repeats->first_start * time_unit,
				repeats->last_end * time_unit);
	free(repeats);
	trace->repeats = NULL;
}
