/*
 * A store holds finished runs. It has each key and each call stack once, however many runs have
 * them, and a run lists only those for which it has figures. A zeroed store is empty.
 */
#ifndef UTIL_HIST_STORE_H
#define UTIL_HIST_STORE_H

#include "util/hist/hist.h"

struct run_entry {
	uint32_t key;
	struct accum accum;
};

/* What was spent in the innermost frame of a stack. A node may have several of these. */
struct stack_cost {
	number weight;
	uint64_t count;
	uint32_t node;
	bool is_hidden; /* it is the weight of callees that a filter took out of the stacks */
};

/* One metric of one run. */
struct run_series {
	struct metric metric;
	ARRAY(struct run_entry) entries; /* no key has two */
	ARRAY(struct stack_cost) costs;
	struct accum filtered_out;
};

/* The store owns all that a run points to, so the struct can be copied freely. */
struct run {
	const struct store *store;
	id_list keys; /* in order of arrival; some may be only in its stacks */
	ARRAY(struct run_series) series;
	object_set objects;
};

/* It must not move once it has a run. */
struct store {
	struct dict keys;    /* as in a hist */
	ARRAY(char) origins; /* likewise */
	struct stacks stacks;

	/* Private. */
	ARRAY(struct run) runs;
	struct arena names;
};

/*
 * Makes a run of a hist's figures, whose times then count from the run's start. The hist keeps its
 * facts, its activity and its time.
 */
struct run store_take(struct store *store, struct hist *hist);

/* For those who make a run by hand. The store frees its keys and series, and copies its objects. */
struct run store_adopt(struct store *store, struct run run);

/* The id of a key, which is added if it is new. */
uint32_t store_add_key(struct store *store, struct span key, char origin);

/* Perf's mark of user or kernel code, or 0. */
static inline char store_origin(const struct store *store, uint32_t key)
{
	return (char)(key < store->origins.nr ? store->origins.at[key] : 0);
}

/* Frees some memory. Call it once the store has all its runs. */
void store_seal(struct store *store);

void store_release(struct store *store);

static inline struct span run_key(const struct run *run, uint32_t key)
{
	return dict_key(&run->store->keys, key);
}

static inline struct stack_node run_node(const struct run *run, uint32_t node)
{
	return stacks_node(&run->store->stacks, node);
}

/* The series that measures the same thing as `metric`, or NULL. */
const struct run_series *run_find_series(const struct run *run, const struct metric *metric);

/* The nodes of its stacks, each after its caller. The caller releases the list. */
id_list run_nodes(const struct run *run);

#endif
