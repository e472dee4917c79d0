/*
 * DFTracer traces: one JSON record a line, one file a process. Versions differ in framing, in
 * quoting and in how they name files and hosts, so each value is taken as it comes.
 */
#include "util/input/format/dftracer/declarations.h"
#include "util/input/format/dftracer/pieces.h"
#include "util/input/format/dftracer/transfer.h"
#include "util/input/formats.h"

#define PROBED_RECORDS 100

static int read_rest(struct trace *trace, struct source *source, struct error *err)
{
	struct trace_event event;
	int ret;

	while ((ret = next_new_event(trace, source, &event, err)) > 0)
		if (trace_add(trace, &event, err) < 0)
			return error_prefix(err, "line %ju", (uintmax_t)event.line);
	return ret;
}

/* Updates `declared`, and names in `*late` what came too late for some calls, or NULL. */
static int read_trace(struct source *source, struct sink *sink, struct declared *declared,
		      const char **late, struct error *err)
{
	struct trace trace;

	trace_init(&trace, sink, declared);
	int ret = read_in_pieces(&trace, source, err);

	if (ret == 0 && !trace.late)
		ret = read_rest(&trace, source, err);
	if (trace.nr_started > trace.nr_ended)
		sink_damage(sink, "a process has no end record, so it was cut short");
	*late = trace.late;
	trace_finish(&trace);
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
	.stack_advice = TRACE_STACK_ADVICE,
	.default_key = TRACE_DEFAULT_KEY,
	.fields = TRACE_FIELDS | FIELD_BIT(FIELD_RANK),
	.droppable = ALL_FIELDS,
	.is_trace = true,
	.extensions = "pfw,json,jsonl",
	.probe = probe,
	.read = read_dftracer,
};
