#include "util/input/format/dftracer/pieces.h"

#include "util/base/alloc.h"
#include "util/base/parallel.h"
#include "util/input/format/dftracer/calls.h"
#include "util/io/cuts.h"

/* Sizes as stored. */
#define SMALLEST_PIECE ((uint64_t)1 << 20)
#define LARGEST_PIECE ((uint64_t)16 << 20)
#define LARGEST_GZIP_MEMBER ((uint64_t)64 << 20) /* that is worth looking past */
#define PIECES_PER_THREAD 8

#define MOST_HANDED_BACK (1 << 20)

struct piece {
	uint64_t end, nr_lines;
	bool is_usable;
	struct profile profile;
	struct recursion recursion;
	struct strbuf handed_back;
	ARRAY(uint64_t) lines; /* of those records, within the piece */
};

struct pieces {
	struct trace *trace;
	struct declared declared; /* as the threads take it to be */
	struct source *source;
	uint64_t file_size, piece_size;
	struct piece *at;
	uint64_t bytes_taken, lines_taken;
};

static bool is_new_process(struct trace *trace, struct dict *seen, const struct trace_event *event)
{
	const struct span parts[] = { BYTES_OF(trace->repeats.era), event->hhash.text,
				      event->hostname.text, event->pid.text };
	struct strbuf *name = &trace->scratch[0];

	strbuf_reset(name);
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		strbuf_add(name, parts[i]);
		strbuf_addch(name, '\0');
	}
	return dict_add(seen, strbuf_span(name));
}

/* Returns whether to hand it back: a call, only so that its process gets a host's name. */
static bool take_event(struct trace *trace, struct dict *processes, const struct trace_event *event)
{
	enum event_kind kind = event_kind_of(event);

	if (kind == KIND_TIMED_CALL) {
		add_timed_call(trace, event);
		return is_new_process(trace, processes, event);
	}
	if (kind == KIND_AGGREGATE)
		return add_aggregate(trace, event) && is_new_process(trace, processes, event);
	if (kind == KIND_METADATA && span_is(event->name.text, "FH"))
		return false;
	trace->repeats.era += kind == KIND_METADATA;
	return true;
}

/* Whole numbers give one sum in any order. */
static bool has_fractions(const struct hist *hist)
{
	array_for_each(series, &hist->series)
		array_for_each(accum, &series->by_key)
			if (!accum_is_exact(accum))
				return true;
	return false;
}

static void read_calls(struct pieces *pieces, struct piece *piece, struct source *source)
{
	const struct sink *whole = pieces->trace->sink;
	struct dict processes = { 0 };
	struct trace_event event;
	struct trace trace;
	struct error err;
	struct sink sink;
	int ret = 1;

	sink_init(&sink, whole->request, whole->path, whole->input);
	sink.shape_pool = whole->shape_pool;
	trace_init(&trace, &sink, &pieces->declared);
	while (!sink.profile.damage.first && piece->handed_back.len < MOST_HANDED_BACK &&
	       (ret = next_new_event(&trace, source, &event, &err)) > 0) {
		if (take_event(&trace, &processes, &event)) {
			strbuf_add(&piece->handed_back, event.text);
			array_push(&piece->lines, event.line);
		}
	}
	piece->recursion = trace.recursion;
	trace.recursion = (struct recursion){ 0 };
	trace_finish(&trace);
	piece->is_usable =
		!ret && !source->damage && !sink.profile.damage.first && !has_fractions(sink.hist);
	piece->nr_lines = source->line;
	facts_release(&sink.hist->facts);
	profile_absorb(&piece->profile, &sink.profile);
	dict_release(&processes);
	sink_release(&sink);
}

/* A piece runs from the first cut in its share of the file to the first in a later share. */
static void read_piece(void *context, size_t index)
{
	struct pieces *pieces = context;
	struct piece *piece = &pieces->at[index];
	uint64_t share_end = MIN((index + 1) * pieces->piece_size, pieces->file_size);
	uint64_t start = find_cut(pieces->source, index * pieces->piece_size, share_end);
	struct source source;
	struct error err;

	piece->is_usable = start == share_end;
	if (piece->is_usable)
		return;
	piece->end = find_cut(pieces->source, share_end, pieces->file_size);
	if (source_open_piece(&source, pieces->source, start, piece->end, &err) == 0)
		read_calls(pieces, piece, &source);
	source_close(&source);
}

/* The piece has counted it already, in the unit that held when the threads started. */
static void note_call(struct pieces *pieces, const struct trace_event *event)
{
	struct trace *trace = pieces->trace;

	note_process(trace, event);
	trace->has_calls = true;
	if (trace->declared->time_unit != pieces->declared.time_unit)
		trace->late = "time unit";
}

static int read_handed_back(struct pieces *pieces, const struct piece *piece)
{
	struct json json = json_scan(strbuf_span(&piece->handed_back));
	struct trace_event event;
	struct error err;

	array_for_each(line, &piece->lines) {
		trace_event_parse(&json, NULL, &event);
		event.line = pieces->lines_taken + *line;
		enum event_kind kind = event_kind_of(&event);

		if (kind == KIND_TIMED_CALL || kind == KIND_AGGREGATE)
			note_call(pieces, &event);
		else if (trace_add(pieces->trace, &event, &err) < 0)
			return -1;
	}
	return 0;
}

static void piece_release(struct piece *piece)
{
	profile_release(&piece->profile);
	recursion_release(&piece->recursion);
	strbuf_release(&piece->handed_back);
	array_release(&piece->lines);
}

/*
 * One thread reads on from the first piece that is of no use: one with a fault, whose line it can
 * name, one cut within a record or a gzip member, one with fractions or much metadata, or one
 * that gave up on a key which is recursive in the file.
 */
static int take_piece(void *context, size_t index)
{
	struct pieces *pieces = context;
	struct piece *piece = &pieces->at[index];
	struct trace *trace = pieces->trace;

	if (!piece->is_usable ||
	    !recursion_append(&trace->recursion, &trace->sink->hist->keys, &piece->recursion,
			      &profile_hist(&piece->profile, NULL, 0)->keys) ||
	    read_handed_back(pieces, piece) < 0)
		return -1;
	profile_absorb(&trace->sink->profile, &piece->profile);
	piece_release(piece);
	pieces->bytes_taken = MAX(pieces->bytes_taken, piece->end);
	pieces->lines_taken += piece->nr_lines;
	source_report_progress(pieces->source, pieces->bytes_taken);
	return trace->late ? -1 : 0;
}

static bool is_worth_cutting(struct pieces *pieces)
{
	const struct source *source = pieces->source;
	struct stat status;

	if (source->nr_threads < 2 || !pieces->trace->sink->shortcuts.pieces ||
	    !source_is_file(source, &status))
		return false;
	uint64_t size = (uint64_t)status.st_size, until = MIN(size, LARGEST_GZIP_MEMBER);
	uint64_t even = size / source->nr_threads / PIECES_PER_THREAD;

	pieces->file_size = size;
	pieces->piece_size = MIN(MAX(even, SMALLEST_PIECE), LARGEST_PIECE);
	return find_cut(source, pieces->piece_size, until) < until;
}

int read_in_pieces(struct trace *trace, struct source *source, struct error *err)
{
	struct pieces pieces = {
		.trace = trace,
		.declared = { .time_unit = trace->declared->time_unit },
		.source = source,
	};

	if (!is_worth_cutting(&pieces))
		return 0;
	struct parallel_jobs jobs = {
		.count = howmany(pieces.file_size, pieces.piece_size),
		.context = &pieces,
		.work = read_piece,
		.collect = take_piece,
		.backlog = 1,
	};

	pieces.at = must_calloc(jobs.count, sizeof(*pieces.at));
	parallel_run(&jobs, source->nr_threads);
	for (size_t i = 0; i < jobs.count; i++)
		piece_release(&pieces.at[i]);
	free(pieces.at);
	return source_resume(source, pieces.bytes_taken, pieces.lines_taken, err);
}
