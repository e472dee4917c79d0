/*
 * A hist gathers one run, or a part of one, while it is read: for each key and metric an
 * accumulator, and for each call stack a cost. Its size follows the number of distinct keys and
 * stacks. A finished run goes to a store. A zeroed hist is empty.
 */
#ifndef UTIL_HIST_HIST_H
#define UTIL_HIST_HIST_H

#include "util/hist/activity.h"
#include "util/hist/facts.h"
#include "util/hist/metric.h"
#include "util/hist/stacks.h"
#include "util/stats/accum.h"

/* One metric's figures. The arrays end at the last entry that has any. */
struct series {
	struct metric metric;
	ARRAY(struct accum) by_key;
	ARRAY(uint32_t)
	by_stack; /* a place in `costs` plus one; most nodes only call, and have 0 */
	ARRAY(struct cost) costs;
	struct accum filtered_out;
};

/* The cost of the samples whose stack ends at a node, or NULL. */
static inline const struct cost *series_cost(const struct series *series, uint32_t node)
{
	uint32_t place = node < series->by_stack.nr ? series->by_stack.at[node] : 0;

	return place ? &series->costs.at[place - 1] : NULL;
}

/* Wall-clock time in nanoseconds. */
struct time_range {
	bool known;
	number start, end;
};

/* A binary that samples fell in. */
struct object {
	const char *path;
	const char *build_id;  /* in hex; empty if none was recorded */
	bool is_main;	       /* the executable of the command that was recorded */
	struct binary *binary; /* NULL if it was not loaded; it lasts as long as its symbol store */
};

typedef ARRAY(struct object) object_set;

/* A copy whose strings live in `arena`. */
struct object object_copy(const struct object *object, struct arena *arena);

/* The object that a key's FIELD_DSO names, or NULL. */
const struct object *objects_find(const object_set *objects, struct span name);

struct hist {
	struct dict keys; /* a key is its fields' values, each followed by a NUL */
	struct stacks stacks;
	ARRAY(char) origins; /* by key, perf's mark of user or kernel code, or 0 */
	object_set objects;
	ARRAY(struct series) series;
	struct facts facts;
	struct activity activity;
	struct time_range time;
	struct arena names;
};

/* One of the values in a key. */
struct span hist_key_field(struct span key, size_t place);

/* The index in `series` of the metric that measures this, which is added if it is new. */
size_t hist_add_metric(struct hist *hist, const struct metric *metric);

/* The series that measures the same thing as `metric`, or NULL. */
const struct series *hist_find_series(const struct hist *hist, const struct metric *metric);

/* These pointers hold until the next call for the same metric. Key NO_ID is `filtered_out`. */
struct accum *hist_entry(struct hist *hist, size_t metric, uint32_t key);
struct cost *hist_stack_cost(struct hist *hist, size_t metric, uint32_t node);

/* Adds a copy of the object, unless the hist has an object with the same path. */
void hist_add_object(struct hist *hist, const struct object *object);

void hist_mark_origin(struct hist *hist, uint32_t key, char origin);
void hist_cover_time(struct hist *hist, number start, number end);

/* Adds `time`, in nanoseconds, to the wall-clock times of the hist and of its entries. */
void hist_shift(struct hist *hist, number time);

bool hist_is_empty(const struct hist *hist);
void hist_merge(struct hist *into, const struct hist *from);
void hist_release(struct hist *hist);

#endif
