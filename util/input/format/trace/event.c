#include "util/input/format/trace/event.h"

const struct metric trace_duration_metric = {
	.name = METRIC_DURATION,
	.unit = "ns",
	.kind = METRIC_OVERLAPPING,
	.records = RECORD_CALL,
};

const struct metric trace_bytes_metric = {
	.name = METRIC_BYTES,
	.unit = "bytes",
	.kind = METRIC_ADDITIVE,
	.direction = NO_DIRECTION,
	.records = RECORD_CALL,
	.prominence = METRIC_SECONDARY,
};

/* Or NULL, for a member that no reader needs at once. */
static struct json_value *top_level_member(struct trace_event *event, struct span name)
{
	if (span_is(name, "name"))
		return &event->name;
	if (span_is(name, "cat"))
		return &event->cat;
	if (span_is(name, "pid"))
		return &event->pid;
	if (span_is(name, "tid"))
		return &event->tid;
	if (span_is(name, "ts"))
		return &event->ts;
	if (span_is(name, "dur"))
		return &event->dur;
	if (span_is(name, "ph"))
		return &event->ph;
	if (span_is(name, "id"))
		return &event->id;
	if (span_is(name, "id2"))
		return &event->id2;
	return span_is(name, "scope") ? &event->scope : NULL;
}

static struct json_value *args_member(struct trace_event *event, struct span name)
{
	if (span_is(name, "ret"))
		return &event->ret;
	if (span_is(name, "size"))
		return &event->size;
	if (span_is(name, "fhash"))
		return &event->fhash;
	if (span_is(name, "fname"))
		return &event->fname;
	if (span_is(name, "hostname"))
		return &event->hostname;
	return span_is(name, "hhash") ? &event->hhash : NULL;
}

static void read_into(struct json *json, struct json_value *member)
{
	struct json_value value = json_read_value(json);

	if (member)
		*member = value;
}

/* Follows the opening bracket. */
static void read_args(struct json *json, struct trace_event *event, struct shape_draft *draft)
{
	const char *start = json->at - 1;
	struct span name;

	while (json_next_member(json, &name)) {
		shape_draft_name(draft, name);
		read_into(json, args_member(event, name));
	}
	event->args = (struct json_value){ JSON_OBJECT, span_between(start, json->at) };
}

static void parse_and_learn(struct json *json, struct shapes *shapes, struct trace_event *event)
{
	struct shape_draft draft = { json->at };
	unsigned newlines_before = json->newlines;
	struct span name;

	*event = (struct trace_event){ 0 };
	if (!json_enter_object(json) && json->state == JSON_OK)
		json->state = JSON_MALFORMED;
	while (json_next_member(json, &name)) {
		shape_draft_name(&draft, name);
		if (span_is(name, "args") && json_enter_object(json))
			read_args(json, event, &draft);
		else
			read_into(json, top_level_member(event, name));
	}
	event->text = span_between(draft.start, json->at);
	draft.newlines = json->newlines - newlines_before;
	if (shapes && json->state == JSON_OK)
		shapes_learn(shapes, span_between(draft.start, json->end), event->text.len, &draft,
			     event->slots);
}

/* Of the record that starts at the very next byte, or NULL. */
static struct shape *known_shape(const struct json *json, struct shapes *shapes)
{
	const struct shape_matcher *matcher = shape_matchers();
	struct sighting seen;

	if (!matcher->sight(shapes, span_between(json->at, json->end), &seen, 1) ||
	    seen.record != json->at || !matcher->recognise(shapes, &seen, 1))
		return NULL;
	return seen.shape;
}

void trace_event_parse(struct json *json, struct shapes *shapes, struct trace_event *event)
{
	struct shape *shape = shapes && json->state == JSON_OK ? known_shape(json, shapes) : NULL;

	if (!shape) {
		parse_and_learn(json, shapes, event);
		return;
	}
	for (size_t i = 0; i < SHAPE_SLOTS; i++)
		event->slots[i] = shape_value(shape, json->at, i);
	event->shape = shape;
	event->text = (struct span){ json->at, shape->len };
	json->at += shape->len;
	json->newlines += shape->newlines;
}

/* Leaves the window at the next record. Returns as source_more() does. */
static int skip_framing(struct source *source, struct error *err)
{
	int ret = 1;

	while (ret > 0) {
		source->line += json_skip_separators(&source->window);
		if (!source->window.len)
			ret = source_more(source, err);
		else if (source->window.at[0] == '[' || source->window.at[0] == ']')
			source_consume(source, 1);
		else
			break;
	}
	return ret;
}

int trace_event_next(struct source *source, struct sink *sink, struct shapes *shapes,
		     struct trace_event *event, struct error *err)
{
	int ret;

	while ((ret = skip_framing(source, err)) > 0) {
		struct json json = json_scan(source->window);
		struct span line;

		trace_event_parse(&json, shapes, event);
		if (json.state == JSON_OK) {
			event->line = source->line + 1;
			source->line += json.newlines;
			source_consume(source, (size_t)(json.at - source->window.at));
			return 1;
		}
		if (json.state == JSON_INCOMPLETE && !source->at_end) {
			ret = source_more(source, err);
		} else {
			ret = source_line(source, &line, err);
			sink_skip_line(sink, source->line,
				       json.state == JSON_INCOMPLETE ? "the record is cut short"
								     : "not a JSON record");
		}
		if (ret < 0)
			break;
	}
	return ret;
}
