#include "util/input/format/trace/chronicle.h"

#include "util/input/format/trace/event.h"

#include <math.h>

/* The latest call of a thread. */
struct held_call {
	uint32_t key;
	number start, duration, bytes; /* no duration before the first call */
	struct strbuf rank, file;
	bool encloses;
	int64_t parents_first; /* above 0 if the thread's calls are written as they begin */
};

static struct accum *entry_of(struct sink *sink, const struct metric *metric, uint32_t key)
{
	return hist_entry(sink->hist, hist_add_metric(sink->hist, metric), key);
}

static void offer(struct sink *sink, const struct held_call *held)
{
	const struct single_call call = { held->start,
					  held->duration,
					  held->bytes,
					  strbuf_str(&held->rank),
					  strbuf_str(&held->file),
					  sink->path };

	if (held->duration > 0)
		slowest_add(
			&accum_detail(entry_of(sink, &trace_duration_metric, held->key))->slowest,
			sink->request->nr_slowest, &call, held->encloses);
}

static void set_text(struct strbuf *out, struct span text)
{
	strbuf_reset(out);
	strbuf_add(out, text);
}

/* The latest call takes the place of the one before it on its thread. */
static void hold(const struct chronicle *chronicle, struct sink *sink, struct held_call *held)
{
	number end = chronicle->start + chronicle->duration,
	       held_end = held->start + held->duration;
	bool is_inside = held->start <= chronicle->start && end <= held_end;
	bool is_around = held->duration > 0 && chronicle->start <= held->start && held_end <= end;

	held->parents_first += is_inside - is_around;
	if (is_inside && is_around) {
		is_inside = held->parents_first > 0;
		is_around = !is_inside;
	}
	held->encloses |= is_inside;
	offer(sink, held);

	held->key = chronicle->key;
	held->start = chronicle->start;
	held->duration = chronicle->duration;
	held->bytes = NAN;
	held->encloses = is_around;
	set_text(&held->rank, sink->fields[FIELD_RANK]);
	set_text(&held->file, sink->fields[FIELD_FILE]);
}

static void spread(const struct chronicle *chronicle, struct sink *sink,
		   const struct metric *metric, number amount)
{
	if (sink->request->timelines &&
	    !timeline_add(&accum_detail(entry_of(sink, metric, chronicle->key))->timeline,
			  chronicle->start, chronicle->duration, (double)amount))
		chronicle_miss(sink);
}

void chronicle_add(struct chronicle *chronicle, struct sink *sink, struct span thread, uint32_t key,
		   number start, number duration)
{
	chronicle->key = key;
	chronicle->thread = NO_ID;
	chronicle->start = start;
	chronicle->duration = duration;
	spread(chronicle, sink, &trace_duration_metric, duration);
	if (!sink->request->nr_slowest || key == NO_ID || duration == 0)
		return;
	chronicle->thread = dict_intern(&chronicle->threads, thread);
	array_extend(&chronicle->held, (size_t)chronicle->thread + 1);
	hold(chronicle, sink, &chronicle->held.at[chronicle->thread]);
}

void chronicle_add_bytes(struct chronicle *chronicle, struct sink *sink, number bytes)
{
	spread(chronicle, sink, &trace_bytes_metric, bytes);
	if (chronicle->thread < chronicle->held.nr)
		chronicle->held.at[chronicle->thread].bytes = bytes;
}

void chronicle_miss(struct sink *sink)
{
	if (sink->request->timelines)
		profile_warn(&sink->profile,
			     "timelines leave out calls that were aggregated or have no time");
	else if (sink->request->nr_slowest)
		profile_warn(&sink->profile, "--slowest leaves out calls that were aggregated");
}

void chronicle_finish(struct chronicle *chronicle, struct sink *sink)
{
	array_for_each(held, &chronicle->held) {
		offer(sink, held);
		strbuf_release(&held->rank);
		strbuf_release(&held->file);
	}
	array_release(&chronicle->held);
	dict_release(&chronicle->threads);
	*chronicle = (struct chronicle){ 0 };
}
