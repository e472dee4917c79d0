#include "util/input/format/bench/results.h"

#define SIZE_LIMIT ((size_t)256 << 20)

/* Passes over any of `characters`, and gives the next one; 0 at the end. */
static char skip_over(struct json *json, const char *characters)
{
	for (; json->at < json->end; json->at++) {
		if (!*json->at || !strchr(characters, *json->at))
			return *json->at;
		json->newlines += *json->at == '\n';
	}
	return 0;
}

static bool has_item(struct json *json)
{
	if (json->state != JSON_OK)
		return false;
	if (skip_over(json, " \t\r\n,") != ']')
		return true;
	json->at++;
	return false;
}

struct json results_items(struct json_value list)
{
	return json_scan(list.type == JSON_ARRAY ? span_skip(list.text, 1) : span_of("]"));
}

bool results_next_item(struct json *items, struct json_value *item)
{
	*item = has_item(items) ? json_read_value(items) : (struct json_value){ 0 };
	return item->type != JSON_MISSING;
}

struct json_value results_member(struct json_value object, const char *name)
{
	return json_find(object, span_of(name));
}

/* Steps into the next object that starts a line, whatever went wrong before it. */
static bool enter_next_object(struct json *json)
{
	json->state = JSON_OK;
	while (skip_over(json, " \t\r\n") != '{') {
		const char *newline = memchr(json->at, '\n', (size_t)(json->end - json->at));

		if (!newline)
			return false;
		json->at = newline;
	}
	return json_enter_object(json);
}

/* Reads members up to the array called `list` and steps into it, or else to the object's end. */
static bool enter_list(struct json *json, const char *list, struct json_value *context)
{
	struct span name;

	while (json_next_member(json, &name)) {
		if (span_is(name, list) && skip_over(json, " \t\r\n") == '[') {
			json->at++;
			return true;
		}
		struct json_value value = json_read_value(json);

		if (span_is(name, "context"))
			*context = value;
	}
	return false;
}

struct span results_probe(struct span head, const char *list)
{
	struct json json = json_scan(head);
	struct json_value context;

	if (span_contains(head, list))
		while (enter_next_object(&json))
			if (enter_list(&json, list, &context))
				return span_between(json.at, json.end);
	return (struct span){ 0 };
}

static void take_items(struct results *results, struct json *json)
{
	while (has_item(json)) {
		struct result item = { .line = json->newlines + 1 };

		item.value = json_read_value(json);
		if (json->state == JSON_OK)
			array_push(&results->items, item);
	}
}

static void scan(struct results *results, const char *list, struct sink *sink)
{
	struct json json = json_scan(strbuf_span(&results->text));
	bool started = false;

	while (enter_next_object(&json)) {
		while (enter_list(&json, list, &results->context)) {
			started = true;
			take_items(results, &json);
		}
		if (!started || json.state == JSON_OK)
			continue;
		if (json.state == JSON_INCOMPLETE)
			sink_damage(sink, "the JSON is cut short");
		else
			sink_skip_line(sink, json.newlines + 1,
				       "the JSON is malformed, and was read no further");
		return;
	}
}

int results_load(struct results *results, const char *list, struct source *source,
		 struct sink *sink, struct error *err)
{
	if (source_read_all(source, &results->text, SIZE_LIMIT, err) < 0)
		return -1;
	scan(results, list, sink);
	return 0;
}

void results_release(struct results *results)
{
	strbuf_release(&results->text);
	array_release(&results->items);
}
