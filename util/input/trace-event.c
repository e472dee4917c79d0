#include "util/input/trace-event.h"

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
	return span_is(name, "hhash") ? &event->hhash : NULL;
}

struct parser {
	struct json *json;
	struct trace_event *event;
	struct shape_mark marks[MOST_MARKS];
	size_t nr_marks; /* which may be more than fit */
};

static void mark(struct parser *parser, enum shape_part part, struct span text,
		 const struct json_value *member)
{
	if (parser->nr_marks < MOST_MARKS)
		parser->marks[parser->nr_marks] = (struct shape_mark){
			part, text, member ? (uint8_t)(member - parser->event->slots) : NO_SLOT
		};
	parser->nr_marks++;
}

static void read_into(struct parser *parser, struct json_value *member)
{
	struct json_value value = json_read_value(parser->json);

	mark(parser,
	     value.type == JSON_STRING ? PART_STRING
	     : value.type == JSON_WORD ? PART_WORD
				       : PART_NESTED,
	     value.text, member);
	if (member)
		*member = value;
}

/* Follows the opening bracket. */
static void read_args(struct parser *parser)
{
	struct json *json = parser->json;
	struct json_value *args = &parser->event->args;
	const char *start = json->at - 1;
	struct span name;

	mark(parser, PART_OPENED, (struct span){ start, 1 }, args);
	while (json_next_member(json, &name))
		read_into(parser, args_member(parser->event, name));
	mark(parser, PART_CLOSED, (struct span){ json->at - 1, 1 }, args);
	*args = (struct json_value){ JSON_OBJECT, span_between(start, json->at) };
}

static void parse_and_learn(struct json *json, struct shapes *shapes, struct trace_event *event)
{
	struct parser parser;
	struct span name;

	parser.json = json;
	parser.event = event;
	parser.nr_marks = 0;
	*event = (struct trace_event){ .text.at = json->at };
	if (!json_enter_object(json) && json->state == JSON_OK)
		json->state = JSON_MALFORMED;
	while (json_next_member(json, &name)) {
		if (span_is(name, "args") && json_enter_object(json))
			read_args(&parser);
		else
			read_into(&parser, top_level_member(event, name));
	}
	event->text = span_between(event->text.at, json->at);
	if (shapes && json->state == JSON_OK && parser.nr_marks <= MOST_MARKS)
		shapes_learn(shapes, event->text, parser.marks, parser.nr_marks);
}

void trace_event_parse(struct json *json, struct shapes *shapes, struct trace_event *event)
{
	const char *start = json->at;

	/* One by one, because the string instruction that clears a struct is slow to start. */
#pragma GCC unroll 16
	for (size_t i = 0; i < ARRAY_SIZE(event->slots); i++) {
		event->slots[i].type = JSON_MISSING;
		event->slots[i].text = (struct span){ 0 };
	}
	if (shapes && json->state == JSON_OK && shapes_best_matcher()(shapes, json, event->slots))
		event->text = span_between(start, json->at);
	else
		parse_and_learn(json, shapes, event);
}

/* Leaves the window at the next record. Returns as source_more() does. */
static int skip_framing(struct source *source, struct error *err)
{
	int ret = 1;

	while (source->window.len || (ret = source_more(source, err)) > 0) {
		char c = source->window.at[0];

		if (c == '{' || (c != '\n' && (!c || !strchr("\r\t ,[]", c))))
			break;
		source->line += c == '\n';
		source_consume(source, 1);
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
