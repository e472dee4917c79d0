#include "util/input/format/trace/repeats.h"

#include "util/base/alloc.h"
#include "util/base/digits.h"
#include "util/hist/batch.h"
#include "util/input/format/trace/kinds.h"
#include "util/input/format/trace/lookahead.h"
#include "util/input/format/trace/nesting.h"
#include "util/json/shape-pool.h"

/* How the records of a kind count. */
struct note {
	uint64_t kind, era;
	uint32_t key;
	uint32_t thread; /* NO_ID once recursion has no use for the calls */
	enum transfer transfer;
	bool is_ignored;
};

struct fast_path {
	struct shape_pool *pool; /* that the shapes go back to, or NULL */
	struct lookahead ahead;
	struct kinds kinds;
	ARRAY(struct note) notes; /* by kind, modulo MOST_KINDS */
	uint64_t kind_at_hand;	  /* of the record that the reader has, or 0 */
	bool is_by_file, has_transfers;

	/* What the hist does not have yet. */
	int64_t first_start, last_end;
	struct batches durations, bytes;
};

static uint32_t telling_slots(const struct sink *sink)
{
	uint32_t slots = TRACE_SLOT_BIT(ph) | TRACE_SLOT_BIT(cat) | TRACE_SLOT_BIT(name) |
			 TRACE_SLOT_BIT(pid) | TRACE_SLOT_BIT(tid) | TRACE_SLOT_BIT(hhash) |
			 TRACE_SLOT_BIT(hostname);

	if (sink_wants(sink, FIELD_FILE))
		slots |= TRACE_SLOT_BIT(fname);
	return slots;
}

void repeats_init(struct repeats *repeats, struct sink *sink, struct recursion *recursion,
		  enum time_notation notation)
{
	*repeats = (struct repeats){
		.time_unit = 1,
		.sink = sink,
		.recursion = recursion,
		.notation = notation,
	};
	if (!sink->shortcuts.repeats)
		return;
	struct fast_path *path = repeats->path = must_calloc(1, sizeof(*path));

	/* Arguments are listed as the reader meets new shapes, so it must then start with none. */
	path->pool = sink->request->lists_args ? NULL : sink->shape_pool;
	repeats->shapes.telling = telling_slots(sink);
	if (path->pool)
		repeats->shapes = shape_pool_take(path->pool, repeats->shapes.telling);
	path->is_by_file = sink_wants(sink, FIELD_FILE);
	path->first_start = INT64_MAX;
	path->durations.hist = path->bytes.hist = sink->hist;
	path->durations.sketched = path->bytes.sketched = sink->request->percentiles;
	path->durations.metric = hist_add_metric(sink->hist, &trace_duration_metric);
}

static void keep_note(struct repeats *repeats, struct note note)
{
	struct fast_path *path = repeats->path;

	if (!path || !path->kind_at_hand)
		return;
	note.kind = path->kind_at_hand;
	note.era = repeats->era;
	path->notes.at[note.kind % MOST_KINDS] = note;
	if (note.transfer && !path->has_transfers) {
		path->bytes.metric = hist_add_metric(repeats->sink->hist, &trace_bytes_metric);
		path->has_transfers = true;
	}
}

void repeats_note(struct repeats *repeats, uint32_t key, uint32_t thread, enum transfer transfer)
{
	keep_note(repeats, (struct note){ .key = key, .thread = thread, .transfer = transfer });
}

void repeats_ignore(struct repeats *repeats)
{
	keep_note(repeats, (struct note){ .is_ignored = true });
}

ALWAYS_INLINE bool multiply(uint64_t a, uint64_t b, uint64_t limit, uint64_t *out)
{
	return !__builtin_mul_overflow(a, b, out) && *out < limit;
}

ALWAYS_INLINE bool read_whole(const struct sighting *seen, size_t slot, uint64_t *out)
{
	return digits_parse_padded(shape_value(seen->shape, seen->record, slot).text, out);
}

ALWAYS_INLINE bool read_time(const struct sighting *seen, size_t slot, enum time_notation notation,
			     uint64_t *out)
{
	if (notation == TIME_IN_WHOLES)
		return read_whole(seen, slot, out);
	return digits_parse_thousandths(shape_value(seen->shape, seen->record, slot).text, out);
}

/* `dur` stands in for an absent result, since the CPU cannot guess which calls have one. */
ALWAYS_INLINE bool add_bytes(struct fast_path *path, const struct note *note,
			     const struct sighting *seen)
{
	bool is_transfer = note->transfer != TRANSFER_NONE;
	size_t result = TRACE_SLOT(dur) + is_transfer * (TRACE_SLOT(ret) - TRACE_SLOT(dur));
	uint64_t moved, item_size = 1;

	if (!read_whole(seen, result, &moved) ||
	    (note->transfer == TRANSFER_ITEMS && !read_whole(seen, TRACE_SLOT(size), &item_size)) ||
	    !multiply(moved, item_size, ACCUM_WHOLE_LIMIT, &moved))
		return false;
	batches_add(&path->bytes, note->key, (int64_t)moved, is_transfer);
	return true;
}

/* It leaves a call with a number that is huge or not plain to the reader. */
ALWAYS_INLINE bool add_call(struct repeats *repeats, struct note *note, const struct sighting *seen,
			    enum time_notation notation)
{
	struct fast_path *path = repeats->path;
	uint64_t unit = (uint64_t)repeats->time_unit, start, duration;

	if (!read_time(seen, TRACE_SLOT(ts), notation, &start) ||
	    !read_time(seen, TRACE_SLOT(dur), notation, &duration) ||
	    start < (uint64_t)repeats->earliest || !multiply(start, unit, LARGEST_TIME, &start) ||
	    !multiply(duration, unit, ACCUM_WHOLE_LIMIT, &duration) ||
	    (path->has_transfers && !add_bytes(path, note, seen)))
		return false;
	struct kept_call call = { (int64_t)start, (int64_t)(start + duration), note->thread };

	batches_add(&path->durations, note->key, (int64_t)duration, true);
	path->first_start = MIN(path->first_start, call.start);
	path->last_end = MAX(path->last_end, call.end);
	if (call.thread != NO_ID && !recursion_add_call(repeats->recursion, note->key, call))
		note->thread = NO_ID;
	return true;
}

/* Leaves the kind of each record that was just recognised as its note. */
static void find_kinds(struct fast_path *path, const struct shapes *shapes)
{
	struct sighting *first = path->ahead.at + path->ahead.first_new;
	size_t nr = path->ahead.nr_known - path->ahead.first_new;

	kinds_find(&path->kinds, shapes, first, nr);
	/* The file may change with each record, so no shape's note depends on its hash. */
	if (path->is_by_file)
		kinds_divide(&path->kinds, TRACE_SLOT(fhash), first, nr);
	array_extend(&path->notes, kinds_nr_places(&path->kinds));
	for (size_t i = 0; i < nr && path->is_by_file; i++)
		__builtin_prefetch(&path->notes.at[first[i].note % MOST_KINDS]);
}

/* Counts the recognised records as far as they are repeats. Returns as lookahead_pass() does. */
ALWAYS_INLINE bool pass_known(struct repeats *repeats, struct source *source,
			      enum time_notation notation)
{
	struct fast_path *path = repeats->path;
	struct lookahead *ahead = &path->ahead;
	const struct sighting *seen = ahead->at + ahead->next, *end = ahead->at + ahead->nr_known;
	uint64_t newlines = 0;

	for (; seen < end; seen++) {
		uint64_t kind = seen->note;
		struct note *note = &path->notes.at[kind % MOST_KINDS];

		if (note->kind != kind || note->era != repeats->era ||
		    (!note->is_ignored && !add_call(repeats, note, seen, notation))) {
			path->kind_at_hand = kind;
			break;
		}
		newlines += seen->newlines + seen->shape->newlines;
	}
	return lookahead_pass(ahead, seen, newlines, source);
}

void repeats_pass(struct repeats *repeats, struct source *source)
{
	struct fast_path *path = repeats->path;
	bool has_stopped = false;

	if (!path)
		return;
	path->kind_at_hand = 0;
	/* The loop is compiled once for each notation. */
	while (!has_stopped && lookahead_fill(&path->ahead, &repeats->shapes, source)) {
		find_kinds(path, &repeats->shapes);
		has_stopped = repeats->notation == TIME_IN_WHOLES
				      ? pass_known(repeats, source, TIME_IN_WHOLES)
				      : pass_known(repeats, source, TIME_IN_THOUSANDTHS);
	}
}

void repeats_finish(struct repeats *repeats)
{
	struct fast_path *path = repeats->path;

	if (path) {
		batches_finish(&path->durations);
		batches_finish(&path->bytes);
		if (path->first_start <= path->last_end)
			hist_cover_time(repeats->sink->hist, path->first_start, path->last_end);
		kinds_release(&path->kinds);
		array_release(&path->notes);
	}
	if (path && path->pool)
		shape_pool_give(path->pool, repeats->shapes);
	else
		shapes_release(&repeats->shapes);
	free(path);
	*repeats = (struct repeats){ 0 };
}
