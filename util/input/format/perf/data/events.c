#include "util/input/format/perf/data/events.h"

#include "util/base/compiler.h"
#include "util/input/format/perf/event-name.h"

#define WORD sizeof(uint64_t)
#define COUNTER_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

/* The size of those one-word `fields` that are `present`. */
static size_t size_of(uint64_t present, uint64_t fields)
{
	size_t size = 0;

	for (present &= fields; present; present &= present - 1)
		size += WORD;
	return size;
}

static uint8_t place_words(struct sample_layout *layout, uint64_t present, uint64_t fields)
{
	uint8_t start = layout->size;

	layout->size += size_of(present, fields);
	return start;
}

static void lay_out_samples(struct sample_layout *layout, const struct perf_event_attr *attr)
{
	uint64_t present = attr->sample_type, format = attr->read_format;

	place_words(layout, present, PERF_SAMPLE_IDENTIFIER);
	layout->ip = place_words(layout, present, PERF_SAMPLE_IP);
	layout->thread = place_words(layout, present, PERF_SAMPLE_TID);
	layout->time = place_words(layout, present, PERF_SAMPLE_TIME);
	place_words(layout, present, PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID);
	layout->cpu = place_words(layout, present, PERF_SAMPLE_CPU);
	layout->period = place_words(layout, present, PERF_SAMPLE_PERIOD);

	/* A group has its times once, before all its counters. */
	layout->counter_id =
		WORD + (format & PERF_FORMAT_GROUP ? 0 : size_of(format, COUNTER_TIMES));
	layout->counter_size = layout->counter_id + size_of(format, PERF_FORMAT_ID | FORMAT_LOST);
}

static bool samples_each_switch(const struct perf_event_attr *attr)
{
	const uint64_t needed = PERF_SAMPLE_TID | PERF_SAMPLE_TIME;

	return attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES &&
	       !attr->freq && attr->sample_period == 1 && (attr->sample_type & needed) == needed;
}

/* With `freq`, what the attribute holds in the place of the period is the frequency. */
static void settle_period(struct event *event)
{
	const struct perf_event_attr *attr = &event->attr;
	bool is_clock =
		attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
						     attr->config == PERF_COUNT_SW_TASK_CLOCK);
	bool is_read =
		(attr->sample_type & PERF_SAMPLE_READ) && (attr->read_format & PERF_FORMAT_ID);
	uint64_t fixed =
		attr->freq ? event_period_at(attr->sample_freq, is_clock) : attr->sample_period;

	event->has_periods = fixed || is_read || (attr->sample_type & PERF_SAMPLE_PERIOD);
	event->period = fixed ? fixed : 1;
}

void event_note_name(struct event *event, const char *name)
{
	event->embeds_waits = event->attr.type == PERF_TYPE_SOFTWARE &&
			      event->attr.config == PERF_COUNT_SW_BPF_OUTPUT &&
			      (event->attr.sample_type & PERF_SAMPLE_RAW) &&
			      event_is_bpf_wait(name);
	event->has_periods |= event->embeds_waits;
}

void event_list_add(struct event_list *list, struct span attr, struct span ids)
{
	struct event *event = array_add(&list->events);

	memcpy(&event->attr, attr.at, MIN(attr.len, sizeof(event->attr)));
	lay_out_samples(&event->layout, &event->attr);
	settle_period(event);
	event->samples_each_switch = samples_each_switch(&event->attr);
	list->has_switch_samples |= event->samples_each_switch;
	list->has_switch_records |= event->attr.context_switch;
	for (; ids.len >= WORD; ids = span_skip(ids, WORD))
		if (dict_intern(&list->ids, (struct span){ ids.at, WORD }) == list->owners.nr)
			array_push(&list->owners, (uint32_t)list->events.nr - 1);
}

uint32_t event_list_find(const struct event_list *list, uint64_t id)
{
	uint32_t index = dict_find(&list->ids, BYTES_OF(id));

	return index == NO_ID ? NO_ID : list->owners.at[index];
}

void event_list_release(struct event_list *list)
{
	array_release(&list->events);
	array_release(&list->owners);
	dict_release(&list->ids);
}

/* perf gives id 0 to the records that it makes up. */
static uint32_t event_at(const struct event_list *list, struct span body, size_t offset)
{
	struct cursor cursor = { body };

	take_bytes(&cursor, offset);
	uint64_t id = take_u64(&cursor);

	return id ? event_list_find(list, id) : 0;
}

static uint32_t event_of_sample(const struct event_list *list, struct span body)
{
	const uint64_t before_id =
		PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR;

	if (list->events.nr < 2)
		return list->events.nr ? 0 : NO_ID;
	uint64_t fields = list->events.at[0].attr.sample_type;

	if (fields & PERF_SAMPLE_IDENTIFIER)
		return event_at(list, body, 0);
	return fields & PERF_SAMPLE_ID ? event_at(list, body, size_of(fields, before_id)) : NO_ID;
}

/* Values without ids cannot be told from those of other CPUs, so the period has to do. */
static void take_counters(struct cursor *cursor, const struct event *event, struct sample *sample)
{
	uint64_t format = event->attr.read_format, count = 1;

	if (format & PERF_FORMAT_GROUP) {
		count = take_u64(cursor);
		take_bytes(cursor, size_of(format, COUNTER_TIMES));
	}
	sample->counters = take_array(cursor, count, event->layout.counter_size);
	if (!(format & PERF_FORMAT_ID))
		sample->counters.len = 0;
}

/* The sample itself describes the BPF program that wrote it. The stack becomes its tail. */
static bool take_embedded_wait(struct sample *sample, uint64_t fields)
{
	struct cursor tail = { sample->tail };

	if (fields & PERF_SAMPLE_CALLCHAIN)
		take_array(&tail, take_u64(&tail), WORD);
	struct cursor raw = { take_bytes(&tail, take_u32(&tail)) };

	sample->mode = PERF_RECORD_MISC_USER;
	sample->pid = take_u32(&raw);
	sample->tid = take_u32(&raw);
	sample->period = take_u64(&raw);
	sample->tail = raw.rest;
	struct cursor chain = { take_array(&raw, take_u64(&raw), WORD) };

	take_u64(&chain); /* the marker of user code */
	sample->ip = take_u64(&chain);
	return !raw.overrun;
}

static uint64_t u64_at(const char *at)
{
	uint64_t value;

	memcpy(&value, at, sizeof(value));
	return value;
}

static uint32_t u32_at(const char *at)
{
	uint32_t value;

	memcpy(&value, at, sizeof(value));
	return value;
}

/* Few recordings have counters or embedded waits. */
static bool take_extras(const struct event *event, struct sample *sample)
{
	struct cursor tail = { sample->tail };

	if (event->attr.sample_type & PERF_SAMPLE_READ)
		take_counters(&tail, event, sample);
	sample->tail = tail.rest;
	return !tail.overrun &&
	       (!event->embeds_waits || take_embedded_wait(sample, event->attr.sample_type));
}

bool sample_parse(const struct event_list *list, const struct record *record, struct sample *out)
{
	out->event = event_of_sample(list, record->body);
	if (out->event == NO_ID)
		return false;
	const struct event *event = &list->events.at[out->event];
	const struct sample_layout *layout = &event->layout;
	const char *body = record->body.at;
	uint64_t fields = event->attr.sample_type;

	if (record->body.len < layout->size)
		return false;
	out->mode = record_mode(record);
	out->ip = fields & PERF_SAMPLE_IP ? u64_at(body + layout->ip) : 0;
	out->pid = fields & PERF_SAMPLE_TID ? u32_at(body + layout->thread) : NO_ID;
	out->tid =
		fields & PERF_SAMPLE_TID ? u32_at(body + layout->thread + sizeof(out->pid)) : NO_ID;
	out->time = fields & PERF_SAMPLE_TIME ? u64_at(body + layout->time) : 0;
	out->cpu = fields & PERF_SAMPLE_CPU ? u32_at(body + layout->cpu) : NO_ID;
	out->period = fields & PERF_SAMPLE_PERIOD ? u64_at(body + layout->period) : event->period;
	out->counters.len = 0;
	out->tail = span_skip(record->body, layout->size);
	return (!(fields & PERF_SAMPLE_READ) && !event->embeds_waits) || take_extras(event, out);
}

static struct span take_branches(struct cursor *cursor, uint64_t kinds)
{
	uint64_t count = take_u64(cursor);

	take_bytes(cursor, size_of(kinds, BRANCH_HW_INDEX));
	struct span branches = take_array(cursor, count, 3 * WORD);

	take_array(cursor, count, size_of(kinds, BRANCH_COUNTERS));
	return kinds & PERF_SAMPLE_BRANCH_CALL_STACK ? branches : (struct span){ 0 };
}

bool sample_parse_stacks(const struct event *event, struct span tail, struct sample_stacks *out)
{
	const struct perf_event_attr *attr = &event->attr;
	struct cursor cursor = { tail };
	uint64_t fields = event->embeds_waits ? PERF_SAMPLE_CALLCHAIN : attr->sample_type;

	*out = (struct sample_stacks){ 0 };
	if (fields & PERF_SAMPLE_CALLCHAIN)
		out->chain = take_array(&cursor, take_u64(&cursor), WORD);
	if (fields & PERF_SAMPLE_RAW)
		take_bytes(&cursor, take_u32(&cursor));
	if (fields & PERF_SAMPLE_BRANCH_STACK)
		out->branches = take_branches(&cursor, attr->branch_sample_type);
	if (fields & PERF_SAMPLE_REGS_USER)
		out->register_abi = take_u64(&cursor);
	if (out->register_abi)
		out->registers = take_bytes(&cursor, size_of(attr->sample_regs_user, UINT64_MAX));
	if (fields & PERF_SAMPLE_STACK_USER)
		out->stack = take_bytes(&cursor, take_u64(&cursor));
	if (out->stack.len) {
		uint64_t valid = take_u64(&cursor);

		out->stack.len = MIN(out->stack.len, valid);
	}
	return !cursor.overrun;
}

struct record_stamp record_stamp(const struct event_list *list, const struct record *record)
{
	const uint64_t from_id = PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;
	const uint64_t trailer =
		PERF_SAMPLE_TID | PERF_SAMPLE_TIME | from_id | PERF_SAMPLE_IDENTIFIER;
	struct record_stamp stamp = { NO_ID, NO_ID };
	struct span body = record->body;

	if (!list->events.nr || !list->events.at[0].attr.sample_id_all)
		return stamp;
	uint64_t fields = list->events.at[0].attr.sample_type;

	/* Events can differ in layout only where IDENTIFIER tells them apart. */
	if ((fields & PERF_SAMPLE_IDENTIFIER) && body.len >= WORD) {
		uint32_t event = event_at(list, body, body.len - WORD);

		if (event != NO_ID)
			fields = list->events.at[event].attr.sample_type;
	}
	size_t size = size_of(fields, trailer);

	if (size > body.len)
		return stamp;
	struct cursor cursor = { span_skip(body, body.len - size) };

	if (fields & PERF_SAMPLE_TID) {
		stamp.pid = take_u32(&cursor);
		stamp.tid = take_u32(&cursor);
	}
	stamp.time = fields & PERF_SAMPLE_TIME ? take_u64(&cursor) : 0;
	return stamp;
}
