/* The events of a recording, and the layout that each gives to its records. */
#ifndef UTIL_INPUT_FORMAT_PERF_DATA_EVENTS_H
#define UTIL_INPUT_FORMAT_PERF_DATA_EVENTS_H

#include "util/base/dict.h"
#include "util/input/format/perf/data/record.h"

#define MOST_EVENTS (1 << 16)

/* The offsets of the words that start every sample of an event, if it has them at all. */
struct sample_layout {
	uint8_t ip, thread, time, cpu, period;
	uint8_t size;

	/* Of each counter that follows them. */
	uint8_t counter_size, counter_id;
};

struct event {
	struct perf_event_attr attr;
	struct sample_layout layout;
	const char *name; /* NULL unless an update record gave one */
	uint64_t nr_samples;
	uint64_t period;  /* of a sample that states none */
	bool has_periods; /* or else its samples can only be counted */
	bool samples_each_switch;
	bool embeds_waits; /* a sample's thread, period and stack are in its raw data */
};

/* A zeroed list is empty. */
struct event_list {
	ARRAY(struct event) events;
	struct dict ids;
	ARRAY(uint32_t) owners; /* by id in `ids`, the event */
	bool has_switch_records, has_switch_samples;
};

/*
 * Does the recording have samples of where threads left the CPU, and records of when they returned?
 */
static inline bool event_list_shows_waits(const struct event_list *list)
{
	return list->has_switch_records && list->has_switch_samples;
}

static inline bool event_starts_waits(const struct event_list *list, uint32_t event)
{
	return list->has_switch_records && list->events.at[event].samples_each_switch;
}

/* `attr` may be shorter or longer than the one known here. `ids` holds 8 bytes for each. */
void event_list_add(struct event_list *list, struct span attr, struct span ids);

/* Only its name tells the event of `perf record --off-cpu` from any other output of BPF. */
void event_note_name(struct event *event, const char *name);

/* The index of the event with this id, or NO_ID. */
uint32_t event_list_find(const struct event_list *list, uint64_t id);

void event_list_release(struct event_list *list);

struct sample {
	uint32_t event;
	int mode; /* PERF_RECORD_MISC_USER and so on */
	uint32_t pid, tid, cpu;
	uint64_t ip, time, period;
	uint64_t arrival; /* the queue sets it, to keep records of the same time in order */

	struct span counters; /* their values and ids, if it has any */
	struct span tail;     /* the rest, which only stacks need */
};

/* Each is empty if it was not recorded. */
struct sample_stacks {
	struct span chain;    /* addresses and context markers */
	struct span branches; /* from, to and flags of each call, if they are an LBR call stack */
	struct span registers, stack;
	uint64_t register_abi;
};

/* These return false if the record is malformed or of no known event. */
bool sample_parse(const struct event_list *list, const struct record *record, struct sample *out);
bool sample_parse_stacks(const struct event *event, struct span tail, struct sample_stacks *out);

/* The fields at the end of a kernel record that is not a sample. */
struct record_stamp {
	uint32_t pid, tid; /* NO_ID if unknown */
	uint64_t time;	   /* 0 if unknown */
};

struct record_stamp record_stamp(const struct event_list *list, const struct record *record);

#endif
