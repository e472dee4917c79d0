#include "util/input/format/trace/nesting.h"

#include <math.h>

static const struct metric self_metric = {
	.name = METRIC_SELF,
	.unit = "ns",
	.kind = METRIC_ADDITIVE,
	.records = RECORD_CALL,
	.prominence = METRIC_SECONDARY,
};

struct timed_span {
	int64_t start, end;
	uint32_t key;
	uint32_t arrival;
};

struct span_thread {
	ARRAY(struct timed_span) spans;
	ARRAY(uint32_t) seekers; /* by arrival, a place in the list of owners plus one, or 0 */

	/*
	 * Of two spans with the same times, only the order in the file tells the parent. Some
	 * tracers write a span as it begins and others as it ends; this is above 0 for the former.
	 */
	int64_t parents_first;
};

/* A span whose children are still being found. */
struct ancestor {
	int64_t end;
	int64_t covered_until; /* by its children so far */
	int64_t self;
	struct owner frame;
	struct owner owner; /* of the spans in it that seek one, if `has_owner` */
	bool has_owner;
};

static uint32_t push_frame(struct sink *sink, uint32_t parent, uint32_t key)
{
	if (!sink->request->stacks || key == NO_ID)
		return parent;
	return stacks_push(&sink->hist->stacks, parent, key);
}

struct owner owner_alone(struct sink *sink, uint32_t key)
{
	return (struct owner){ key, push_frame(sink, NO_ID, key) };
}

void owner_charge(struct sink *sink, size_t metric, struct owner owner, number value)
{
	sink_add_value(sink, metric, owner.key, value);
	if (owner.node != NO_ID)
		cost_add(hist_stack_cost(sink->hist, metric, owner.node),
			 owner.key == NO_ID ? (struct cost){ .hidden = (double)value }
					    : (struct cost){ value, 1 });
}

static bool holds(const struct timed_span *outer, const struct timed_span *inner)
{
	return outer->start <= inner->start && inner->end <= outer->end &&
	       inner->start < outer->end;
}

bool has_place_in_time(number start, number duration)
{
	return fabsl(start) < LARGEST_TIME && duration < LARGEST_TIME;
}

struct time_interval interval_of(number start, number duration)
{
	return (struct time_interval){ llrintl(start), llrintl(start) + llrintl(duration) };
}

void nesting_add(struct nesting *nesting, struct sink *sink, struct span thread, uint32_t key,
		 number start, number duration)
{
	if (!sink->request->nesting)
		return;
	if (!has_place_in_time(start, duration)) {
		owner_charge(sink, hist_add_metric(sink->hist, &self_metric),
			     owner_alone(sink, key), duration);
		return;
	}
	uint32_t id = dict_intern(&nesting->names, thread);

	array_extend(&nesting->threads, (size_t)id + 1);
	struct span_thread *own = &nesting->threads.at[id];
	struct time_interval time = interval_of(start, duration);
	struct timed_span span = { time.start, time.end, key, (uint32_t)own->spans.nr };

	if (own->spans.nr && duration > 0) {
		const struct timed_span *last = &array_last(&own->spans);

		if (last->start < last->end)
			own->parents_first += holds(last, &span) - holds(&span, last);
	}
	array_push(&own->spans, span);
	nesting->last_thread = id;
}

uint32_t nesting_seek_owner(struct nesting *nesting, owner_list *owners)
{
	struct span_thread *thread = &nesting->threads.at[nesting->last_thread];

	nesting->owners = owners;
	array_push(owners, (struct owner){ NO_ID, NO_ID });
	array_extend(&thread->seekers, thread->spans.nr);
	array_last(&thread->seekers) = (uint32_t)owners->nr;
	return (uint32_t)owners->nr - 1;
}

/* Puts each span after all that hold it. */
static int compare_spans(const void *left, const void *right, void *context)
{
	const struct timed_span *a = left, *b = right;
	const struct span_thread *thread = context;

	if (a->start != b->start)
		return COMPARE(a->start, b->start);
	if (a->end != b->end)
		return COMPARE(b->end, a->end);
	return thread->parents_first > 0 ? COMPARE(a->arrival, b->arrival)
					 : COMPARE(b->arrival, a->arrival);
}

/* Children come in order of start and of end, so time that two of them share is taken once. */
static void take_from_parent(struct ancestor *parent, const struct timed_span *child)
{
	if (child->end <= parent->covered_until)
		return;
	parent->self -= child->end - MAX(child->start, parent->covered_until);
	parent->covered_until = child->end;
}

/* `parent` may be NULL. */
static struct ancestor enter_span(struct sink *sink, const struct ancestor *parent,
				  const struct timed_span *span)
{
	struct owner frame = { span->key,
			       push_frame(sink, parent ? parent->frame.node : NO_ID, span->key) };

	return (struct ancestor){
		.end = span->end,
		.covered_until = span->start,
		.self = span->end - span->start,
		.frame = frame,
		.owner = frame,
		.has_owner = true,
	};
}

static struct owner inherit_owner(struct ancestor *seeker, const struct ancestor *parent)
{
	seeker->has_owner = parent && parent->has_owner;
	if (seeker->has_owner)
		seeker->owner = parent->owner;
	return seeker->owner;
}

static void nest_thread(struct span_thread *thread, owner_list *owners, struct sink *sink,
			size_t metric)
{
	ARRAY(struct ancestor) path = { 0 };

	array_sort(&thread->spans, compare_spans, thread);
	array_for_each(span, &thread->spans) {
		struct ancestor *parent = NULL;

		for (; path.nr; path.nr--) {
			struct ancestor *last = &array_last(&path);

			if (span->start < last->end && span->end <= last->end) {
				take_from_parent(last, span);
				parent = last;
				break;
			}
			owner_charge(sink, metric, last->frame, last->self);
		}
		struct ancestor entered = enter_span(sink, parent, span);

		if (span->arrival < thread->seekers.nr && thread->seekers.at[span->arrival])
			owners->at[thread->seekers.at[span->arrival] - 1] =
				inherit_owner(&entered, parent);
		array_push(&path, entered);
	}
	array_for_each(rest, &path)
		owner_charge(sink, metric, rest->frame, rest->self);
	array_release(&path);
}

void nesting_finish(struct nesting *nesting, struct sink *sink)
{
	array_for_each(thread, &nesting->threads) {
		nest_thread(thread, nesting->owners, sink,
			    hist_add_metric(sink->hist, &self_metric));
		array_release(&thread->spans);
		array_release(&thread->seekers);
	}
	array_release(&nesting->threads);
	dict_release(&nesting->names);
	*nesting = (struct nesting){ 0 };
}
