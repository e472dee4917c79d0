#include "util/input/format/trace/recursion.h"

#include "util/input/format/trace/nesting.h"

#include <math.h>

#define NR_LANES 16 /* over which threads are spread by their ids */

static const struct metric recursive_metric = {
	.name = METRIC_RECURSIVE,
	.unit = "ns",
	.kind = METRIC_ADDITIVE,
	.records = RECORD_CALL,
	.prominence = METRIC_AUXILIARY,
};

/* Puts each call after all that hold it. */
static int compare_calls(const void *left, const void *right)
{
	const struct kept_call *a = left, *b = right;

	if (a->thread != b->thread)
		return COMPARE(a->thread, b->thread);
	return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->end, a->end);
}

/* Threads take turns in a trace, so it is enough that the calls of each lane are in order. */
static bool is_sorted(const struct kept_call *calls, size_t nr_calls)
{
	const struct kept_call *last_in[NR_LANES] = { 0 };

	for (size_t i = 0; i < nr_calls; i++) {
		const struct kept_call **last = &last_in[calls[i].thread % NR_LANES];

		if (*last && compare_calls(*last, &calls[i]) > 0)
			return false;
		*last = &calls[i];
	}
	return true;
}

/* Among the calls from `first` on, keeps only the time of those that lie within another. */
static void prune(struct key_calls *own, size_t first)
{
	struct kept_call *calls = own->calls.at + first;
	size_t nr_calls = own->calls.nr - first, nr_kept = 0;
	const struct kept_call *last_in[NR_LANES] = { 0 };

	if (!is_sorted(calls, nr_calls))
		qsort(calls, nr_calls, sizeof(*calls), compare_calls);
	for (size_t i = 0; i < nr_calls; i++) {
		const struct kept_call **last = &last_in[calls[i].thread % NR_LANES];

		if (*last && (*last)->thread == calls[i].thread && calls[i].end <= (*last)->end) {
			own->repeated += calls[i].end - calls[i].start;
		} else {
			calls[nr_kept] = calls[i];
			*last = &calls[nr_kept++];
		}
	}
	own->calls.nr = own->nr_pruned = first + nr_kept;
}

static struct key_calls copy_of(const struct key_calls *own)
{
	struct key_calls copy = *own;

	array_duplicate(&copy.calls);
	return copy;
}

static void add_call(struct key_calls *own, struct kept_call call)
{
	if (own->is_flat)
		return;
	array_push(&own->calls, call);
	if (own->calls.nr == RECURSION_TRIAL) {
		struct key_calls trial = copy_of(own);

		prune(&trial, 0);
		own->is_flat = trial.repeated == 0;
		array_release(&trial.calls);
	} else if (own->calls.nr >= 2 * MAX(own->nr_pruned, RECURSION_TRIAL)) {
		prune(own, RECURSION_TRIAL);
	}
}

static struct key_calls *calls_of(struct recursion *recursion, uint32_t key)
{
	return array_slot(&recursion->by_key, key);
}

bool recursion_add_call(struct recursion *recursion, uint32_t key, struct kept_call call)
{
	struct key_calls *own = calls_of(recursion, key);

	add_call(own, call);
	return !own->is_flat;
}

uint32_t recursion_add(struct recursion *recursion, struct span thread, uint32_t key, number start,
		       number duration)
{
	uint32_t id = dict_intern(&recursion->threads, thread);

	if (has_place_in_time(start, duration)) {
		struct time_interval time = interval_of(start, duration);

		recursion_add_call(recursion, key, (struct kept_call){ time.start, time.end, id });
	}
	return id;
}

static void append_calls(struct recursion *whole, struct key_calls *to,
			 const struct recursion *part, const struct key_calls *from)
{
	for (size_t i = 0; i < from->calls.nr && !to->is_flat; i++) {
		struct kept_call call = from->calls.at[i];

		call.thread = dict_intern(&whole->threads, dict_key(&part->threads, call.thread));
		add_call(to, call);
	}
	to->repeated += from->repeated;
}

/* Would the key be flat once the part's calls are added? */
static bool stays_flat(struct recursion *whole, const struct key_calls *own,
		       const struct recursion *part, const struct key_calls *from)
{
	if (own->calls.nr >= RECURSION_TRIAL)
		return own->is_flat;
	struct key_calls trial = copy_of(own);

	append_calls(whole, &trial, part, from);
	array_release(&trial.calls);
	return trial.is_flat;
}

bool recursion_append(struct recursion *whole, struct dict *whole_keys,
		      const struct recursion *part, const struct dict *part_keys)
{
	for (uint32_t key = 0; key < part->by_key.nr; key++) {
		uint32_t id = dict_intern(whole_keys, dict_key(part_keys, key));
		const struct key_calls *from = &part->by_key.at[key];

		if (from->is_flat && !stays_flat(whole, calls_of(whole, id), part, from))
			return false;
	}
	for (uint32_t key = 0; key < part->by_key.nr; key++)
		append_calls(whole,
			     calls_of(whole, dict_find(whole_keys, dict_key(part_keys, key))), part,
			     &part->by_key.at[key]);
	return true;
}

void recursion_finish(struct recursion *recursion, struct hist *hist)
{
	for (uint32_t key = 0; key < recursion->by_key.nr; key++) {
		struct key_calls *own = &recursion->by_key.at[key];

		if (!own->calls.nr || own->is_flat)
			continue;
		prune(own, 0);
		if (own->repeated > 0)
			accum_add_weight(
				hist_entry(hist, hist_add_metric(hist, &recursive_metric), key), 1,
				own->repeated);
	}
	recursion_release(recursion);
}

void recursion_release(struct recursion *recursion)
{
	array_for_each(own, &recursion->by_key)
		array_release(&own->calls);
	array_release(&recursion->by_key);
	dict_release(&recursion->threads);
	*recursion = (struct recursion){ 0 };
}
