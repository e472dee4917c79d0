/*
 * The YAML stream of llvm-exegesis. Each document is parsed alone, so that a damaged one, or the
 * tool's messages between two, cost no other.
 */
#include "util/input/format/exegesis/point-yaml.h"
#include "util/input/format/exegesis/rows.h"
#include "util/input/formats.h"

#define DOCUMENT_LIMIT ((size_t)4 << 20)

struct stream {
	struct sink *sink;
	struct failures failures;
	struct strbuf text; /* since the last marker */
	uint64_t first_line;
	bool is_point; /* that marker was "---", or the text has measurements; else it is a log */
};

static enum match probe(struct span head)
{
	bool has_triple = false, has_measurements = false;
	struct span line;

	while (span_next(&head, '\n', &line)) {
		has_triple |= span_starts_with(line, "llvm_triple:");
		has_measurements |= span_starts_with(line, "measurements:");
	}
	return has_triple && has_measurements ? MATCH_LIKELY : MATCH_NONE;
}

static bool is_marker(struct span line, const char *marker)
{
	size_t len = strlen(marker);

	return span_starts_with(line, marker) && (line.len == len || line.at[len] <= ' ');
}

static void end_document(struct stream *stream, bool may_be_cut)
{
	struct point_yaml document = { strbuf_span(&stream->text), stream->first_line, may_be_cut };

	if (stream->is_point && document.text.len > DOCUMENT_LIMIT)
		sink_skip_line(stream->sink, document.line, "the point is over the limit of 4 MiB");
	else if (stream->is_point)
		point_yaml_read(&document, stream->sink, &stream->failures);
	strbuf_reset(&stream->text);
}

static void read_line(struct stream *stream, struct span line, uint64_t line_number)
{
	bool opens = is_marker(line, "---"), closes = is_marker(line, "...");

	if (opens || closes) {
		end_document(stream, false);
		stream->is_point = opens;
		stream->first_line = line_number + closes;
	}
	if (closes)
		return;
	stream->is_point |= span_contains(line, "measurements:");
	if (stream->text.len <= DOCUMENT_LIMIT) {
		strbuf_add(&stream->text, line);
		strbuf_addch(&stream->text, '\n');
	}
}

static void report_failures(const struct stream *stream)
{
	struct sink *sink = stream->sink;
	struct strbuf text = { 0 };

	strbuf_addstr(&text, "skipped ");
	number_format_count(&text, stream->failures.count, "point");
	strbuf_addf(&text, " with an error or no measurement (%s%s)",
		    stream->failures.count > 1 ? "first, " : "", stream->failures.first);
	/* Only damage is named in the error for an input without records. */
	if (!profile_has_records(&sink->profile))
		sink_damage(sink, strbuf_str(&text));
	else
		sink_warn(sink, "'%s': %s", sink->path, strbuf_str(&text));
	strbuf_release(&text);
}

static int read_exegesis(struct source *source, struct sink *sink, struct error *err)
{
	struct stream stream = { .sink = sink, .first_line = 1 };
	struct span line;
	int ret;

	while ((ret = source_line(source, &line, err)) > 0)
		read_line(&stream, line, source->line);
	end_document(&stream, true);
	if (stream.failures.count)
		report_failures(&stream);
	free(stream.failures.first);
	strbuf_release(&stream.text);
	return ret;
}

const struct reader reader_exegesis = {
	.name = "exegesis",
	.default_key = "name",
	.fields = FIELD_BIT(FIELD_NAME) | FIELD_BIT(FIELD_MODE) | FIELD_BIT(FIELD_CONFIG) |
		  FIELD_BIT(FIELD_CLUSTER),
	.extensions = "yaml,yml",
	.probe = probe,
	.read = read_exegesis,
	.finish = exegesis_finish,
};
