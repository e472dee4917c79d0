#include "util/input/format/trace/member.h"

#include <math.h>

static struct json_value find_member(const struct trace_event *event, struct span field)
{
	/* The usual ones are at hand. */
	if (span_is(field, "name"))
		return event->name;
	if (span_is(field, "cat"))
		return event->cat;
	/* Those of a paired span are not all in its text. */
	if (span_starts_with(field, ARGS_PREFIX))
		return json_find(event->args, span_skip(field, strlen(ARGS_PREFIX)));
	struct json_value value = json_find((struct json_value){ JSON_OBJECT, event->text }, field);

	return value.type || memchr(field.at, '.', field.len) ? value
							      : json_find(event->args, field);
}

/* A fraction is rounded as a query's own numbers are, so that the two can be equal. */
static struct query_value microseconds(number nanoseconds)
{
	number time = nanoseconds / MICROSECOND;

	if (isnan(time))
		return (struct query_value){ VALUE_MISSING };
	return (struct query_value){ VALUE_NUMBER,
				     .number = number_is_whole(time) ? time : (double)time };
}

struct query_value trace_record_member(void *context, struct span field)
{
	struct trace_record *record = context;

	if (span_is(field, "ts"))
		return microseconds(record->start);
	if (span_is(field, "dur"))
		return microseconds(record->duration);
	struct json_value member = find_member(record->event, field);

	if (!json_is_given(member))
		return (struct query_value){ VALUE_MISSING };
	/* Tracers put numbers in quotes, and not consistently. */
	return query_value_of_text(json_text(member, &record->scratch));
}

/* The keys `file` and `host` say the same more plainly. */
static bool has_own_field(struct span name)
{
	return span_is(name, "fhash") || span_is(name, "fname") || span_is(name, "hhash") ||
	       span_is(name, "hostname");
}

void trace_list_args(struct sink *sink, const struct trace_event *event)
{
	struct json json = json_scan(event->args.text);
	struct span name;

	/* Records of one shape have the same names. */
	if (event->shape && event->shape->is_marked)
		return;
	if (event->shape)
		event->shape->is_marked = true;
	if (event->args.type != JSON_OBJECT || !json_enter_object(&json))
		return;
	while (json_next_member(&json, &name)) {
		json_read_value(&json);
		if (!has_own_field(name))
			profile_note_arg(&sink->profile, name);
	}
}

void trace_count_resources(struct sink *sink, struct strbuf *scratch)
{
	struct facts *facts = &sink->hist->facts;
	const struct span *fields = sink->fields;

	strbuf_reset(scratch);
	strbuf_add(scratch, fields[FIELD_HOST]);
	strbuf_addch(scratch, ':');
	strbuf_add(scratch, fields[FIELD_PID]);
	strbuf_addch(scratch, ':');
	size_t process_len = scratch->len;

	strbuf_add(scratch, fields[FIELD_TID]);
	facts_add(facts, FACT_THREAD, strbuf_span(scratch));
	if (!fields[FIELD_FILE].len)
		return;
	strbuf_truncate(scratch, process_len);
	strbuf_add(scratch, fields[FIELD_FILE]);
	facts_add(facts, FACT_PROCESS_FILE, strbuf_span(scratch));
	facts_add(facts, FACT_FILE, fields[FIELD_FILE]);
}
