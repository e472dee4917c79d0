/*
 * The text of Statistics::report(), alone or in a log. Only a header names its rank, so where
 * several ranks print at once the sums are right, but no line can be given to a rank.
 */
#include "util/base/alloc.h"
#include "util/input/format/rapidsmpf/report-line.h"
#include "util/input/format/rapidsmpf/rows.h"
#include "util/input/formats.h"

#include <inttypes.h>

struct held_line {
	char *text;
	uint64_t place;
};

/* The lines of one process, where each line names it; or else of the whole log. */
struct stream {
	struct strbuf rank;	 /* of the current report; empty if the log does not say */
	struct strbuf next_rank; /* named by the last line that could be a header */
	struct dict names;	 /* in the current report */
	bool is_listing;	 /* the last line was a header or an entry */
	bool has_ended;		 /* the report has come to its memory section */

	/* A list that nothing so far has shown to be a report. */
	ARRAY(struct held_line) held;
};

struct log {
	struct ledger_writer writer;
	struct strbuf file_rank, text;
	struct dict pids;
	ARRAY(struct stream) streams; /* by pid */
	struct dict ranks;	      /* that have reported */
	uint64_t line;
	uint64_t interleaved_at; /* the first line that showed it, or 0 */
	bool repeats;		 /* a rank has several reports */
	bool has_memory_section;
};

static enum match probe(struct span head)
{
	bool has_entry = false, has_heading = false, is_listing = false;
	enum line_kind previous = LINE_OTHER;
	struct span text;

	while (span_next(&head, '\n', &text)) {
		struct report_line line = report_line_parse(text);

		if (line.kind == LINE_DISABLED)
			has_entry = true;
		if (line.kind == LINE_ENTRY &&
		    (is_listing || line.is_telling ||
		     (line.is_padded && line.formatter != FORMATTER_DEFAULT)))
			return MATCH_LIKELY;
		if (line.kind == LINE_MEMORY_TITLE && previous == LINE_ENTRY)
			return MATCH_LIKELY;
		if (line.kind != LINE_BLANK)
			previous = line.kind;
		has_entry |=
			(line.kind == LINE_ENTRY && line.is_padded) || line.kind == LINE_MEMORY;
		has_heading |= line.kind == LINE_MEMORY_TITLE || line.kind == LINE_DISABLED;
		if (line.kind != LINE_BLANK && line.kind != LINE_BAD_ENTRY)
			is_listing = line.kind == LINE_HEADER;
		if (has_entry && has_heading)
			return MATCH_LIKELY;
	}
	return MATCH_NONE;
}

static void set_text(struct strbuf *buffer, struct span text)
{
	strbuf_reset(buffer);
	strbuf_add(buffer, text);
}

static void start_report(struct stream *stream)
{
	set_text(&stream->rank, strbuf_span(&stream->next_rank));
	dict_release(&stream->names);
	stream->has_ended = false;
}

/* Makes the ledger ready for the entry or memory record on this line. */
static void claim(struct log *log, struct stream *stream, const struct report_line *line)
{
	struct span rank = stream->rank.len ? strbuf_span(&stream->rank) : line->pid;

	facts_add(&log->writer.sink->hist->facts, FACT_PROCESS, rank);
	set_text(&log->writer.rank, rank.len ? rank : strbuf_span(&log->file_rank));
	if (!dict_size(&stream->names) && !dict_add(&log->ranks, rank))
		log->repeats = true;
	if (!dict_add(&stream->names, line->name) && !log->interleaved_at)
		log->interleaved_at = log->line;
}

static void skip(struct log *log, const char *cause)
{
	sink_skip_line(log->writer.sink, log->line, cause);
}

static void add_entry(struct log *log, const struct report_line *line)
{
	struct entry entry = { .label = line->name, .formatter = line->formatter };
	size_t nr_stats = formatter_nr_stats(line->formatter);
	bool is_possible = true;
	strlist names = { 0 };

	for (size_t i = 0; i < nr_stats && is_possible; i++) {
		strlist_addf(&names, "%.*s%s", SPAN_ARGS(line->name),
			     nr_stats > 1 ? throughput_suffixes[i] : "");
		entry.stats[i] = span_of(array_last(&names));
		is_possible = line->formatter == FORMATTER_UNKNOWN ||
			      ledger_add_stat(&log->writer, entry.stats[i], line->stats[i]);
	}
	if (is_possible)
		ledger_add_entry(&log->writer, &entry);
	else
		skip(log, "the entry's figures are impossible");
	strlist_release(&names);
}

static void read_entry(struct log *log, struct stream *stream, const struct report_line *line)
{
	/* The header is the caller's to choose, so any line may have been one. */
	if (!stream->is_listing && (!dict_size(&stream->names) || stream->has_ended) &&
	    (stream->next_rank.len || !stream->rank.len))
		start_report(stream);
	stream->is_listing = true;
	if (line->kind == LINE_BAD_ENTRY) {
		skip(log, "the entry is not worded by any known formatter");
		return;
	}
	claim(log, stream, line);
	add_entry(log, line);
	if (line->formatter == FORMATTER_THROUGHPUT && log->writer.sink->request->nr_inputs > 1)
		sink_warn(log->writer.sink,
			  "rapidsmpf's text has no counts for throughput entries, so each stands "
			  "as one call; ignore their calls, means and 'suspect' verdicts, or "
			  "save JSON");
}

static void drop_held(struct stream *stream)
{
	array_for_each(held, &stream->held)
		free(held->text);
	array_release(&stream->held);
}

static void read_held(struct log *log, struct stream *stream)
{
	uint64_t current = log->line;

	array_for_each(held, &stream->held) {
		struct report_line line = report_line_parse(span_of(held->text));

		log->line = held->place;
		read_entry(log, stream, &line);
	}
	log->line = current;
	drop_held(stream);
}

/* Under an unknown header, and with its padding lost, a list is known only by a later line. */
static void read_item(struct log *log, struct stream *stream, const struct report_line *line)
{
	if (line->is_telling)
		read_held(log, stream);
	if (stream->is_listing || line->is_padded || line->is_telling)
		read_entry(log, stream, line);
	else
		array_push(&stream->held,
			   (struct held_line){ must_asprintf("%s", strbuf_str(&log->text)),
					       log->line });
}

static void read_memory(struct log *log, struct stream *stream, const struct report_line *line)
{
	if (line->kind == LINE_MEMORY)
		claim(log, stream, line);
	if (line->kind == LINE_BAD_MEMORY ||
	    !ledger_add_memory(&log->writer, line->name, line->memory))
		skip(log, "the memory record lacks a figure or its name");
}

/* A report copied from a web page has no-break spaces. */
static struct span with_plain_spaces(struct span text, struct strbuf *out)
{
	static const char no_break[] = "\u00a0";

	strbuf_reset(out);
	while (text.len) {
		bool is_space = span_starts_with(text, no_break);

		strbuf_add(out, is_space ? span_of(" ") : (struct span){ text.at, 1 });
		text = span_skip(text, is_space ? strlen(no_break) : 1);
	}
	return strbuf_span(out);
}

static void read_line(struct log *log, struct span text)
{
	struct report_line line = report_line_parse(with_plain_spaces(text, &log->text));
	uint32_t id = dict_intern(&log->pids, line.pid);

	array_extend(&log->streams, (size_t)id + 1);
	struct stream *stream = &log->streams.at[id];

	switch (line.kind) {
	case LINE_BLANK:
		break;
	case LINE_OTHER:
	case LINE_HEADER:
		drop_held(stream);
		set_text(&stream->next_rank, line.rank);
		stream->is_listing = line.kind == LINE_HEADER;
		if (stream->is_listing) {
			start_report(stream);
			facts_add(&log->writer.sink->hist->facts, FACT_PROCESS, line.rank);
		}
		break;
	case LINE_DISABLED:
		ledger_add_disabled(&log->writer);
		break;
	case LINE_ENTRY:
	case LINE_BAD_ENTRY:
		read_item(log, stream, &line);
		break;
	case LINE_MEMORY_TITLE:
		read_held(log, stream);
		strbuf_reset(&stream->next_rank);
		stream->has_ended = log->has_memory_section = true;
		stream->is_listing = false;
		break;
	case LINE_MEMORY:
	case LINE_BAD_MEMORY:
		if (log->has_memory_section)
			read_memory(log, stream, &line);
		break;
	}
}

static int check_ranks(struct log *log, struct error *err)
{
	struct sink *sink = log->writer.sink;

	if (log->interleaved_at && sink_wants(sink, FIELD_RANK))
		return error_set(err,
				 "line %" PRIu64 ": the reports of several ranks are interleaved, "
				 "so only their sums are known; give each rank its own log",
				 log->interleaved_at);
	if (log->interleaved_at)
		sink_warn(sink,
			  "the reports of several ranks are interleaved in '%s'; they were summed",
			  sink->path);
	else if (log->repeats)
		sink_warn(sink,
			  "'%s' holds several reports that no rank tells apart; they were summed",
			  sink->path);
	return 0;
}

static void log_release(struct log *log)
{
	array_for_each(stream, &log->streams) {
		drop_held(stream);
		strbuf_release(&stream->rank);
		strbuf_release(&stream->next_rank);
		dict_release(&stream->names);
	}
	array_release(&log->streams);
	dict_release(&log->pids);
	dict_release(&log->ranks);
	strbuf_release(&log->file_rank);
	strbuf_release(&log->text);
	ledger_writer_release(&log->writer);
}

static int read_report(struct source *source, struct sink *sink, struct error *err)
{
	struct log log = { 0 };
	struct span text;
	int ret;

	ledger_writer_init(&log.writer, sink);
	set_text(&log.file_rank, strbuf_span(&log.writer.rank));
	while ((ret = source_line(source, &text, err)) > 0) {
		log.line = source->line;
		read_line(&log, text);
	}
	if (ret == 0)
		ret = check_ranks(&log, err);
	log_release(&log);
	return ret;
}

const struct reader reader_rapidsmpf_report = {
	.name = "rapidsmpf-report",
	.extensions = "txt,log",
	.probe = probe,
	.read = read_report,
	RAPIDSMPF_READER,
};
