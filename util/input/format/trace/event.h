/* Splits a stream of JSON trace records into the members that readers use, copying nothing. */
#ifndef UTIL_INPUT_FORMAT_TRACE_EVENT_H
#define UTIL_INPUT_FORMAT_TRACE_EVENT_H

#include "util/input/sink.h"
#include "util/io/source.h"
#include "util/json/json.h"
#include "util/json/shapes.h"

/* What all traces share, so that one format compares with another. */
#define TRACE_DEFAULT_KEY "cat,name"
#define TRACE_FIELDS                                                            \
	(FIELD_BIT(FIELD_CAT) | FIELD_BIT(FIELD_NAME) | FIELD_BIT(FIELD_FILE) | \
	 FIELD_BIT(FIELD_HOST) | FIELD_BIT(FIELD_PID) | FIELD_BIT(FIELD_TID) |  \
	 FIELD_BIT(FIELD_PHASE) | FIELD_BIT(FIELD_INPUT) | FIELD_BIT(FIELD_ARGS))
#define TRACE_STACK_ADVICE "a trace has them where timed calls lie within others on one thread"
#define TRACE_BOOKKEEPING "dftracer" /* the category of records that are never rows */

extern const struct metric trace_duration_metric;
extern const struct metric trace_bytes_metric;

/* The values point into the source's window. One that the record lacks is JSON_MISSING. */
struct trace_event {
	union {
		struct {
			struct json_value ph, name, cat, pid, tid, ts, dur, args;
			struct json_value id, id2, scope; /* these pair asynchronous events */

			/* Members of args that nearly every record has, found in the same pass. */
			struct json_value ret, size, fhash, hhash, fname, hostname;
		};
		struct json_value slots[SHAPE_SLOTS];
	};

	struct span text; /* all of it, perhaps after white space */
	uint64_t line;
	struct shape *shape; /* NULL if it had to be parsed */
};

#define TRACE_SLOT(member) (offsetof(struct trace_event, member) / sizeof(struct json_value))
#define TRACE_SLOT_BIT(member) (1U << TRACE_SLOT(member))

/*
 * Parses the object that comes next. Afterwards `json->state` says whether it was whole. `shapes`
 * may be NULL; otherwise it learns from each record, which makes later ones faster.
 */
void trace_event_parse(struct json *json, struct shapes *shapes, struct trace_event *event);

/* Any member of args, by a dotted path. */
static inline struct json_value trace_event_arg(const struct trace_event *event, const char *path)
{
	return json_find(event->args, span_of(path));
}

/*
 * Reads the next record, whatever brackets, commas and white space lie between records. A line
 * that holds anything else is counted in the sink and skipped. Returns 1, or 0 at the end, or -1
 * with err set.
 */
int trace_event_next(struct source *source, struct sink *sink, struct shapes *shapes,
		     struct trace_event *event, struct error *err);

#endif
