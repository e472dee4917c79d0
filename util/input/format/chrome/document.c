#include "util/input/format/chrome/document.h"

#define EVENTS_MEMBER "traceEvents"
#define PROBED_LINES 100
#define WHITE_SPACE " \t\r\n"

/* PyTorch describes every device and process group first, which can outlast the head. */
static enum match probe_object(struct json *json)
{
	bool is_pytorch = false;
	struct span name;

	while (json_next_member(json, &name)) {
		if (span_is(name, EVENTS_MEMBER))
			return MATCH_CERTAIN;
		is_pytorch |= span_is(name, "deviceProperties") || span_is(name, "distributedInfo");
		json_read_value(json);
	}
	return is_pytorch && json->state == JSON_INCOMPLETE ? MATCH_LIKELY : MATCH_NONE;
}

static enum match probe_start(struct span text)
{
	struct json json = json_scan(text);
	struct trace_event event;

	if (json_enter_object(&json))
		return probe_object(&json);
	if (!span_starts_with(text, "["))
		return MATCH_NONE;
	json = json_scan(span_skip(text, 1));
	trace_event_parse(&json, NULL, &event);
	return event.ph.type == JSON_STRING ? MATCH_LIKELY : MATCH_NONE;
}

/* Moves `head` to the trace. After other text it may be no more than an example in a README. */
static enum match find_start(struct span *head)
{
	struct span line;

	for (int i = 0; i < PROBED_LINES && head->len; i++) {
		*head = span_trim(*head);
		enum match match = probe_start(*head);

		if (match)
			return i ? MATCH_WEAK : match;
		span_next(head, '\n', &line);
	}
	return MATCH_NONE;
}

enum match document_probe(struct span head)
{
	return find_start(&head);
}

static void advance(struct source *source, size_t len)
{
	for (size_t i = 0; i < len; i++)
		source->line += source->window.at[i] == '\n';
	source_consume(source, len);
}

static void advance_past(struct source *source, const struct json *json)
{
	source->line += json->newlines;
	source_consume(source, (size_t)(json->at - source->window.at));
}

int document_open(struct document *document, struct source *source, struct sink *sink,
		  struct repeats *repeats, struct error *err)
{
	struct span start = source->window;

	*document = (struct document){ .source = source, .sink = sink, .repeats = repeats };
	if (!find_start(&start))
		start = span_trim(source->window);
	document->is_bare = document->has_events = span_starts_with(start, "[");
	if (!document->is_bare && !span_starts_with(start, "{"))
		return error_set(err,
				 "a Chrome trace is a JSON object or array, and it is neither");
	document->place = document->is_bare ? IN_EVENTS : IN_MEMBERS;
	advance(source, (size_t)(start.at - source->window.at) + 1);
	return 0;
}

/* Leaves the window at a byte that is not one of these. Returns as source_more() does. */
static int skip_any(struct source *source, const char *bytes, struct error *err)
{
	int ret = 1;

	while (source->window.len || (ret = source_more(source, err)) > 0) {
		if (!source->window.at[0] || !strchr(bytes, source->window.at[0]))
			break;
		advance(source, 1);
	}
	return ret;
}

/* Passes over a member's value, which may be far larger than the window. Returns likewise. */
static int skip_value(struct source *source, struct error *err)
{
	bool quoted = false, escaped = false;
	uint64_t depth = 0;
	int ret = 1;

	while (source->window.len || (ret = source_more(source, err)) > 0) {
		char c = source->window.at[0];

		if (quoted) {
			quoted = escaped || c != '"';
			escaped = !escaped && c == '\\';
		} else if (!depth && (c == ',' || c == '}')) {
			break;
		} else {
			quoted = c == '"';
			depth += c == '{' || c == '[';
			depth -= depth && (c == '}' || c == ']');
		}
		advance(source, 1);
	}
	return ret;
}

/* Events are keyed as they come, so a field of all of them cannot be learnt afterwards. */
static int set_field(struct document *document, int field, struct json_value value,
		     struct error *err)
{
	struct strbuf *text = field == FIELD_RANK ? &document->rank : &document->host;
	struct strbuf scratch = { 0 };

	if (value.type && document->has_events && sink_wants(document->sink, field))
		return error_set(err,
				 "it names its %s only after '" EVENTS_MEMBER
				 "', too late for a key; move that member before it",
				 field_name(field));
	strbuf_reset(text);
	strbuf_add(text, json_text(value, &scratch));
	strbuf_release(&scratch);
	return 0;
}

enum member {
	MEMBER_EVENTS,
	MEMBER_DEVICES,
	MEMBER_DISTRIBUTED,
	MEMBER_HOST,
	MEMBER_EPOCH_NS,
	MEMBER_EPOCH_US,
	MEMBER_OTHER,
};

static enum member member_named(struct span name)
{
	static const char *const names[] = {
		[MEMBER_EVENTS] = EVENTS_MEMBER,       [MEMBER_DISTRIBUTED] = "distributedInfo",
		[MEMBER_HOST] = "host_name",	       [MEMBER_EPOCH_NS] = "baseTimeNanoseconds",
		[MEMBER_EPOCH_US] = "beginningOfTime", [MEMBER_DEVICES] = "deviceProperties",
	};
	enum member member = 0;

	while (member < MEMBER_OTHER && !span_is(name, names[member]))
		member++;
	return member;
}

static void note_fact(struct document *document, enum fact_id fact, struct json_value value)
{
	struct strbuf scratch = { 0 };

	if (json_is_given(value))
		facts_add(&document->sink->hist->facts, fact, json_text(value, &scratch));
	strbuf_release(&scratch);
}

static int note_member(struct document *document, enum member member, struct json_value value,
		       struct error *err)
{
	number epoch;

	if (member == MEMBER_DISTRIBUTED) {
		note_fact(document, FACT_WORLD_SIZE, json_find(value, span_of("world_size")));
		return set_field(document, FIELD_RANK, json_find(value, span_of("rank")), err);
	}
	if (member == MEMBER_HOST)
		return set_field(document, FIELD_HOST, value, err);
	if (json_number(value, &epoch))
		document->epoch = member == MEMBER_EPOCH_US ? epoch * 1000 : epoch;
	return 0;
}

/* Only the first is looked at. The list may be long, and a flaw in it must not cost the events. */
static int read_devices(struct document *document, struct error *err)
{
	struct source *source = document->source;
	int ret = skip_any(source, WHITE_SPACE, err);

	while (ret > 0 && source->window.at[0] == '[') {
		struct json json = json_scan(span_skip(source->window, 1));
		struct json_value first = json_read_value(&json);

		if (json.state != JSON_INCOMPLETE) {
			note_fact(document, FACT_GPU_MODEL, json_find(first, span_of("name")));
			break;
		}
		ret = source_more(source, err);
	}
	return ret > 0 ? skip_value(source, err) : ret;
}

static int enter_events(struct document *document, struct error *err)
{
	int ret = skip_any(document->source, WHITE_SPACE, err);

	if (ret <= 0)
		return ret;
	if (document->source->window.at[0] != '[')
		return error_set(err, "its '" EVENTS_MEMBER "' is not an array");
	advance(document->source, 1);
	document->place = IN_EVENTS;
	document->has_events = true;
	document->repeats->era++; /* the members before may have named a rank or a host */
	return 1;
}

/* Takes one member of the outer object, or its end. Returns 0 if the text does not go on. */
static int read_member(struct document *document, struct error *err)
{
	struct source *source = document->source;
	struct json json = json_scan(source->window);
	struct json_value value = { 0 };
	struct span name = { 0 };
	bool found = json_next_member(&json, &name);
	enum member member = member_named(name);

	if (member != MEMBER_EVENTS && member != MEMBER_DEVICES && member != MEMBER_OTHER)
		value = json_read_value(&json);
	if (json.state == JSON_INCOMPLETE)
		return source_more(source, err);
	if (json.state == JSON_MALFORMED) {
		sink_skip_line(document->sink, source->line + json.newlines + 1,
			       "the JSON around the events is not valid");
		return 0;
	}
	advance_past(source, &json);
	if (!found) {
		document->place = AFTER_DOCUMENT;
		return 1;
	}
	if (member == MEMBER_EVENTS)
		return enter_events(document, err);
	if (member == MEMBER_DEVICES)
		return read_devices(document, err);
	if (member == MEMBER_OTHER)
		return skip_value(source, err);
	return note_member(document, member, value, err) < 0 ? -1 : 1;
}

/* Parses what the window starts with, extending it as needed. Returns 0, or -1 with err set. */
static int parse_event(struct document *document, struct json *json, struct trace_event *event,
		       struct error *err)
{
	struct source *source = document->source;

	for (;;) {
		*json = json_scan(source->window);
		trace_event_parse(json, &document->repeats->shapes, event);
		if (json->state != JSON_INCOMPLETE || source->at_end)
			return 0;
		if (source_more(source, err) < 0)
			return -1;
	}
}

/* A trace may be a single line, so reading resumes at the next object that has a phase. */
static int skip_bad_event(struct document *document, enum json_state state, struct error *err)
{
	struct source *source = document->source;
	struct strbuf cause = { 0 };
	struct trace_event event;
	struct json json;
	int ret = 1;

	strbuf_addf(&cause, "the event at byte %ju is %s", (uintmax_t)source_offset(source),
		    state == JSON_INCOMPLETE ? "cut short" : "not a JSON object");
	sink_skip_line(document->sink, source->line + 1, strbuf_str(&cause));
	strbuf_release(&cause);
	if (state == JSON_INCOMPLETE)
		return 0;
	for (advance(source, 1); source->window.len || (ret = source_more(source, err)) > 0;
	     advance(source, 1)) {
		if (source->window.at[0] != '{')
			continue;
		if (parse_event(document, &json, &event, err) < 0)
			return -1;
		if (json.state == JSON_OK && event.ph.type)
			break;
	}
	return ret;
}

/* Takes one item of the array, or its end. Only if it is an event does `event` get a line. */
static int read_item(struct document *document, struct trace_event *event, struct error *err)
{
	struct source *source = document->source;
	struct json json;

	repeats_pass(document->repeats, source);
	int ret = skip_any(source, WHITE_SPACE ",", err);

	if (ret <= 0)
		return ret;
	if (source->window.at[0] == ']') {
		advance(source, 1);
		document->place = document->is_bare ? AFTER_DOCUMENT : IN_MEMBERS;
		return 1;
	}
	if (parse_event(document, &json, event, err) < 0)
		return -1;
	if (json.state != JSON_OK)
		return skip_bad_event(document, json.state, err);
	event->line = source->line + 1;
	advance_past(source, &json);
	return 1;
}

static int check_end(struct document *document, struct error *err)
{
	if (document->place != AFTER_DOCUMENT) {
		if (!document->is_bare)
			sink_damage(document->sink, "the trace is cut short");
		return 0;
	}
	if (!document->has_events)
		return error_set(err, "it has no '" EVENTS_MEMBER "'");
	int ret = skip_any(document->source, WHITE_SPACE, err);

	if (ret > 0)
		sink_damage(document->sink, "more text follows the end of the trace");
	return ret < 0 ? -1 : 0;
}

int document_next(struct document *document, struct trace_event *event, struct error *err)
{
	int ret = 1;

	event->line = 0;
	while (ret > 0 && document->place != AFTER_DOCUMENT) {
		ret = document->place == IN_EVENTS ? read_item(document, event, err)
						   : read_member(document, err);
		if (event->line)
			return 1;
	}
	return ret < 0 ? -1 : check_end(document, err);
}

void document_release(struct document *document)
{
	strbuf_release(&document->rank);
	strbuf_release(&document->host);
}
