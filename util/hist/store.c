#include "util/hist/store.h"

#include "util/base/alloc.h"

static void mark_origin(struct store *store, uint32_t key, char origin)
{
	if (!origin)
		return;
	*array_slot(&store->origins, key) = origin;
}

uint32_t store_add_key(struct store *store, struct span key, char origin)
{
	uint32_t id = dict_intern(&store->keys, key);

	mark_origin(store, id, origin);
	return id;
}

/* Returns the store's id for each of the hist's keys. The first run's keys need no copying. */
static id_list take_keys(struct store *store, struct hist *hist)
{
	bool is_first = !dict_size(&store->keys);
	id_list ids = { 0 };

	array_reserve(&ids, dict_size(&hist->keys));
	for (uint32_t key = 0; key < dict_size(&hist->keys); key++)
		array_push(&ids,
			   is_first ? key : dict_intern(&store->keys, dict_key(&hist->keys, key)));
	for (size_t key = 0; key < MIN(hist->origins.nr, ids.nr); key++)
		mark_origin(store, ids.at[key], hist->origins.at[key]);
	if (is_first) {
		store->keys = hist->keys;
		hist->keys = (struct dict){ 0 };
	}
	dict_release(&hist->keys);
	array_release(&hist->origins);
	return ids;
}

static void take_entries(struct run_series *out, struct series *series, const id_list *keys,
			 number start)
{
	size_t count = 0;

	array_for_each(accum, &series->by_key)
		count += !accum_is_empty(accum);
	array_reserve(&out->entries, count);
	for (size_t key = 0; key < MIN(series->by_key.nr, keys->nr); key++) {
		struct accum *accum = &series->by_key.at[key];

		accum_shift(accum, -start);
		if (!accum_is_empty(accum))
			array_push(&out->entries, (struct run_entry){ keys->at[key], *accum });
	}
	accum_shift(&series->filtered_out, -start);
	out->filtered_out = series->filtered_out;
	array_release(&series->by_key);
}

static void take_costs(struct run_series *out, struct series *series, const uint32_t *node_map)
{
	array_reserve(&out->costs, series->costs.nr);
	for (uint32_t node = 0; node < series->by_stack.nr; node++) {
		const struct cost *cost = series_cost(series, node);

		if (!cost)
			continue;
		array_push(&out->costs,
			   (struct stack_cost){ cost->weight, cost->count, node_map[node] });
		if (cost->hidden != 0)
			array_push(&out->costs,
				   (struct stack_cost){ cost->hidden, 0, node_map[node], true });
	}
	array_release(&series->by_stack);
	array_release(&series->costs);
}

struct run store_take(struct store *store, struct hist *hist)
{
	struct run run = { .keys = take_keys(store, hist), .objects = hist->objects };
	uint32_t *node_map = stacks_merge(&store->stacks, &hist->stacks, run.keys.at);

	stacks_release(&hist->stacks);
	array_reserve(&run.series, hist->series.nr);
	array_for_each(series, &hist->series) {
		struct run_series *own = array_add(&run.series);

		own->metric = series->metric;
		take_entries(own, series, &run.keys, hist->time.start);
		take_costs(own, series, node_map);
	}
	free(node_map);
	run = store_adopt(store, run);
	array_release(&hist->series);
	array_release(&hist->objects);
	arena_release(&hist->names);
	return run;
}

struct run store_adopt(struct store *store, struct run run)
{
	object_set objects = { 0 };

	array_for_each(series, &run.series)
		series->metric = metric_copy(&series->metric, &store->names);
	array_reserve(&objects, run.objects.nr);
	array_for_each(object, &run.objects)
		array_push(&objects, object_copy(object, &store->names));
	run.objects = objects;
	run.store = store;
	return array_push(&store->runs, run);
}

void store_seal(struct store *store)
{
	dict_seal(&store->keys);
	give_back_memory();
}

static void run_release(struct run *run)
{
	array_for_each(series, &run->series) {
		array_for_each(entry, &series->entries)
			accum_release(&entry->accum);
		array_release(&series->entries);
		array_release(&series->costs);
		accum_release(&series->filtered_out);
	}
	array_release(&run->series);
	array_release(&run->keys);
	array_release(&run->objects);
}

void store_release(struct store *store)
{
	array_for_each(run, &store->runs)
		run_release(run);
	array_release(&store->runs);
	dict_release(&store->keys);
	array_release(&store->origins);
	stacks_release(&store->stacks);
	arena_release(&store->names);
	give_back_memory();
}

const struct run_series *run_find_series(const struct run *run, const struct metric *metric)
{
	array_for_each(series, &run->series)
		if (metric_same(&series->metric, metric))
			return series;
	return NULL;
}

id_list run_nodes(const struct run *run)
{
	uint32_t nr_nodes = stacks_size(&run->store->stacks);
	bool *is_own = must_calloc(nr_nodes, sizeof(*is_own));
	id_list nodes = { 0 };

	array_for_each(series, &run->series)
		array_for_each(cost, &series->costs)
			for (uint32_t id = cost->node; id != NO_ID && !is_own[id];
			     id = run_node(run, id).parent)
				is_own[id] = true;
	for (uint32_t id = 0; id < nr_nodes; id++)
		if (is_own[id])
			array_push(&nodes, id);
	free(is_own);
	return nodes;
}
