#include "util/input/format/trace/nesting.h"

#include <math.h>

/* A start and a duration below this add up without overflow. */
#define LARGEST_TIME 0x1p62L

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
	uint32_t key;
	uint32_t node; /* if it is no frame, that of the nearest ancestor that is */
};

static uint32_t push_frame(struct sink *sink, uint32_t parent, uint32_t key)
{
	if (!sink->request->stacks || key == NO_ID)
		return parent;
	return stacks_push(&sink->hist->stacks, parent, key);
}

static void add_self(struct sink *sink, size_t metric, uint32_t key, uint32_t node, number self)
{
	sink_add_value(sink, metric, key, self);
	if (node != NO_ID)
		cost_add(hist_stack_cost(sink->hist, metric, node),
			 key == NO_ID ? (struct cost){ .hidden = (double)self }
				      : (struct cost){ self, 1 });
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

void nesting_add(struct nesting *nesting, struct sink *sink, struct span thread, uint32_t key,
		 number start, number duration)
{
	if (!sink->request->nesting)
		return;
	if (!has_place_in_time(start, duration)) {
		add_self(sink, hist_add_metric(sink->hist, &self_metric), key,
			 push_frame(sink, NO_ID, key), duration);
		return;
	}
	uint32_t id = dict_intern(&nesting->names, thread);

	array_extend(&nesting->threads, (size_t)id + 1);
	struct span_thread *own = &nesting->threads.at[id];
	struct timed_span span = { llrintl(start), llrintl(start) + llrintl(duration), key,
				   (uint32_t)own->spans.nr };

	if (own->spans.nr && duration > 0) {
		const struct timed_span *last = &array_last(&own->spans);

		if (last->start < last->end)
			own->parents_first += holds(last, &span) - holds(&span, last);
	}
	array_push(&own->spans, span);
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

static void nest_thread(struct span_thread *thread, struct sink *sink, size_t metric)
{
	ARRAY(struct ancestor) path = { 0 };

	array_sort(&thread->spans, compare_spans, thread);
	array_for_each(span, &thread->spans) {
		uint32_t caller = NO_ID;

		for (; path.nr; path.nr--) {
			struct ancestor *last = &array_last(&path);

			if (span->start < last->end && span->end <= last->end) {
				take_from_parent(last, span);
				caller = last->node;
				break;
			}
			add_self(sink, metric, last->key, last->node, last->self);
		}
		array_push(&path, (struct ancestor){
					  .end = span->end,
					  .covered_until = span->start,
					  .self = span->end - span->start,
					  .key = span->key,
					  .node = push_frame(sink, caller, span->key),
				  });
	}
	array_for_each(rest, &path)
		add_self(sink, metric, rest->key, rest->node, rest->self);
	array_release(&path);
}

void nesting_finish(struct nesting *nesting, struct sink *sink)
{
	array_for_each(thread, &nesting->threads) {
		nest_thread(thread, sink, hist_add_metric(sink->hist, &self_metric));
		array_release(&thread->spans);
	}
	array_release(&nesting->threads);
	dict_release(&nesting->names);
	*nesting = (struct nesting){ 0 };
}
