/* What Statistics::write_json() writes, and its inner object alone, which to_dict() gives. */
#include "util/input/format/rapidsmpf/ledger.h"
#include "util/input/format/rapidsmpf/metrics.h"
#include "util/input/format/rapidsmpf/rows.h"
#include "util/input/formats.h"
#include "util/json/json.h"

#include <math.h>

struct document {
	struct json json;
	uint64_t first_line;
	struct ledger_writer writer;
	struct strbuf name;
};

typedef bool record_fn(struct ledger_writer *writer, struct span name, struct json_value record);

static number member(struct json_value object, const char *name)
{
	number value;

	return json_number(json_find(object, span_of(name)), &value) ? value : NAN;
}

static bool has_member(struct json_value object, const char *name)
{
	return json_find(object, span_of(name)).type != JSON_MISSING;
}

static bool is_stat(struct json_value record)
{
	return has_member(record, "count") && has_member(record, "value");
}

/* Comments or a log may come before the line on which the document starts. */
static struct json find_document(struct span text, uint64_t *line_number)
{
	const char *end = text.at + text.len;
	struct span line;

	for (*line_number = 1; span_next(&text, '\n', &line); ++*line_number)
		if (span_starts_with(span_trim(line), "{"))
			return json_scan(span_between(line.at, end));
	return json_scan(span_between(end, end));
}

static bool holds_stats(struct json json)
{
	struct span name;

	if (!json_enter_object(&json))
		return false;
	return json_next_member(&json, &name) ? is_stat(json_read_value(&json))
					      : json.state == JSON_OK;
}

static enum match probe(struct span head)
{
	uint64_t line;
	struct json json = find_document(head, &line);
	size_t nr_members = 0, nr_stats = 0;
	struct span name;

	if (!json_enter_object(&json))
		return MATCH_NONE;
	while (json_next_member(&json, &name)) {
		if (span_is(name, "statistics") && holds_stats(json))
			return MATCH_LIKELY;
		struct json_value value = json_read_value(&json);

		nr_members += value.type != JSON_MISSING;
		nr_stats += is_stat(value);
	}
	return nr_stats && nr_stats == nr_members ? MATCH_LIKELY : MATCH_NONE;
}

static bool add_stat(struct ledger_writer *writer, struct span name, struct json_value record)
{
	return ledger_add_stat(writer, name,
			       (struct stat_figures){
				       .count = member(record, "count"),
				       .sum = member(record, "value"),
				       .max = member(record, "max"),
			       });
}

static bool add_memory(struct ledger_writer *writer, struct span name, struct json_value record)
{
	number fields[NR_MEMORY_FIELDS];

	for (size_t i = 0; i < NR_MEMORY_FIELDS; i++) {
		struct json_value field =
			json_find(record, span_of(figure_metrics[FIGURE_MEMORY + i].name));

		if (!json_is_given(field))
			fields[i] = NAN;
		else if (!json_number(field, &fields[i]))
			return false;
	}
	return ledger_add_memory(writer, name, fields);
}

static void skip(struct document *document, const char *cause)
{
	sink_skip_line(document->writer.sink, document->first_line + document->json.newlines,
		       cause);
}

static void add_record(struct document *document, struct span name, struct json_value record,
		       record_fn *add)
{
	name = json_text((struct json_value){ JSON_STRING, name }, &document->name);
	if (record.type != JSON_MISSING && !add(&document->writer, name, record))
		skip(document, "a figure of the record is missing, impossible or not finite");
}

static void read_records(struct document *document, record_fn *add)
{
	struct span name;

	while (json_next_member(&document->json, &name))
		add_record(document, name, json_read_value(&document->json), add);
}

static void read_member(struct document *document, struct span name)
{
	struct json *json = &document->json;

	if (span_is(name, "statistics") && json_enter_object(json)) {
		read_records(document, add_stat);
	} else if (span_is(name, "memory_records") && json_enter_object(json)) {
		read_records(document, add_memory);
	} else {
		struct json_value value = json_read_value(json);

		if (is_stat(value))
			add_record(document, name, value, add_stat);
	}
}

static int read_json(struct source *source, struct sink *sink, struct error *err)
{
	struct document document = { 0 };
	struct json *json = &document.json;
	struct span name;

	if (source_need(source, SIZE_MAX, err) < 0)
		return -1;
	*json = find_document(source->window, &document.first_line);
	if (!json_enter_object(json))
		return error_set(err, "no line starts a JSON object");
	ledger_writer_init(&document.writer, sink);
	while (json_next_member(json, &name))
		read_member(&document, name);
	if (json->state == JSON_INCOMPLETE)
		sink_damage(sink, "the JSON is cut short");
	else if (json->state == JSON_MALFORMED)
		skip(&document, "the JSON is malformed, and was not read further");
	else if (span_trim(span_between(json->at, json->end)).len)
		skip(&document, "what follows the JSON was not read; give each rank its own file");
	ledger_writer_release(&document.writer);
	strbuf_release(&document.name);
	return 0;
}

const struct reader reader_rapidsmpf_json = {
	.name = "rapidsmpf-json",
	.extensions = "json",
	.probe = probe,
	.read = read_json,
	RAPIDSMPF_READER,
};
