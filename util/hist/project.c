#include "util/hist/project.h"

#include "util/base/alloc.h"

#define NO_VALUE "(none)"

/* Copies runs from one store to another. It works out each key and stack once, on first use. */
struct copier {
	struct store *into;
	rekey_fn *rekey;
	void *context;
	bool stacks, self;
	const id_list *part_of; /* by old key, where a side is split; or NULL */

	id_list key_map; /* by old key, the new one plus one, or 0 */
	struct stack_map nodes;
	id_list places; /* by new key, its place in the list that is being made plus one, or 0 */
	struct strbuf text;
};

static uint32_t copy_key(struct copier *copier, const struct run *run, uint32_t key)
{
	if (!*array_slot(&copier->key_map, key)) {
		strbuf_reset(&copier->text);
		copier->rekey(copier->context, run, key, &copier->text);
		copier->key_map.at[key] =
			1 + store_add_key(copier->into, strbuf_span(&copier->text),
					  store_origin(run->store, key));
	}
	return copier->key_map.at[key] - 1;
}

/* A stack whose caller went to another part starts afresh. */
static uint32_t copy_stack(struct copier *copier, const struct run *run, uint32_t node)
{
	const id_list *missing = stack_map_missing(&copier->nodes, &run->store->stacks, node);

	for (size_t i = missing->nr; i--;) {
		struct stack_node old = run_node(run, missing->at[i]);
		bool is_cut = copier->part_of && old.parent != NO_ID &&
			      copier->part_of->at[run_node(run, old.parent).key] !=
				      copier->part_of->at[old.key];
		uint32_t parent = is_cut ? NO_ID : stack_map_get(&copier->nodes, old.parent);

		stack_map_set(
			&copier->nodes, missing->at[i],
			stacks_push(&copier->into->stacks, parent, copy_key(copier, run, old.key)));
	}
	return stack_map_get(&copier->nodes, node);
}

static bool has_stacks(const struct run *run)
{
	array_for_each(series, &run->series)
		if (series->costs.nr)
			return true;
	return false;
}

static void list_key(struct copier *copier, const struct run *run, uint32_t key, id_list *out)
{
	uint32_t own = copy_key(copier, run, key);

	if (!*array_slot(&copier->places, own)) {
		array_push(out, own);
		copier->places.at[own] = (uint32_t)out->nr;
	}
}

/* A function that only calls others has a key for the sake of the stacks alone. */
static id_list copy_keys(struct copier *copier, const struct run *run, bool drops_callers)
{
	id_list keys = { 0 };

	if (drops_callers) {
		array_for_each(series, &run->series)
			array_for_each(entry, &series->entries)
				if (entry->accum.count)
					list_key(copier, run, entry->key, &keys);
	} else {
		array_for_each(key, &run->keys)
			list_key(copier, run, *key, &keys);
	}
	array_for_each(key, &keys)
		copier->places.at[*key] = 0;
	array_fit(&keys);
	return keys;
}

static struct run_series copy_series(struct copier *copier, const struct run *run,
				     const struct run_series *series, bool drops_callers)
{
	struct run_series copy = { .metric = series->metric };

	accum_merge(&copy.filtered_out, &series->filtered_out);
	array_for_each(entry, &series->entries) {
		if (drops_callers && !entry->accum.count)
			continue;

		uint32_t key = copy_key(copier, run, entry->key);

		if (!*array_slot(&copier->places, key)) {
			array_add(&copy.entries)->key = key;
			copier->places.at[key] = (uint32_t)copy.entries.nr;
		}
		accum_merge(&copy.entries.at[copier->places.at[key] - 1].accum, &entry->accum);
	}
	array_for_each(entry, &copy.entries)
		*array_slot(&copier->places, entry->key) = 0;
	array_fit(&copy.entries);
	if (copier->stacks) {
		copy.costs = series->costs;
		array_duplicate(&copy.costs);
		array_for_each(cost, &copy.costs)
			cost->node = copy_stack(copier, run, cost->node);
	}
	return copy;
}

static bool is_self(const struct metric *metric)
{
	return metric->prominence == METRIC_SECONDARY && !strcmp(metric->name, METRIC_SELF);
}

static struct run copy_run(struct copier *copier, const struct run *run, bool had_stacks)
{
	bool drops_callers = had_stacks && !copier->stacks;
	struct run copy = { .keys = copy_keys(copier, run, drops_callers),
			    .objects = run->objects };

	array_reserve(&copy.series, run->series.nr);
	array_for_each(series, &run->series)
		if (copier->self || !is_self(&series->metric))
			array_push(&copy.series, copy_series(copier, run, series, drops_callers));
	return store_adopt(copier->into, copy);
}

static void copier_release(struct copier *copier)
{
	array_release(&copier->key_map);
	stack_map_release(&copier->nodes);
	array_release(&copier->places);
	strbuf_release(&copier->text);
}

/* Where each field of the shorter key is in the longer one. */
struct shortening {
	size_t nr, places[MOST_KEY_FIELDS];
};

static void shorten_key(void *context, const struct run *run, uint32_t key, struct strbuf *out)
{
	const struct shortening *shortening = context;

	for (size_t i = 0; i < shortening->nr; i++) {
		strbuf_add(out, hist_key_field(run_key(run, key), shortening->places[i]));
		strbuf_addch(out, '\0');
	}
}

static struct copier copier_for(const struct projection *projection, struct shortening *shortening,
				struct store *store)
{
	shortening->nr = projection->to->nr;
	for (size_t i = 0; i < shortening->nr; i++)
		shortening->places[i] = (size_t)key_layout_find_name(
			projection->from, span_of(projection->to->fields[i].name));
	return (struct copier){ store, shorten_key, shortening, projection->stacks,
				projection->self };
}

void project_sides(side_list *out, const side_list *sides, const struct projection *projection,
		   struct store *store)
{
	struct shortening shortening;
	struct copier copier = copier_for(projection, &shortening, store);

	array_for_each(side, sides) {
		array_push(out, side_copy(side));
		array_for_each(run, &array_last(out).runs)
			*run = copy_run(&copier, run, has_stacks(run));
	}
	copier_release(&copier);
	store_seal(store);
}

static void keep_key(void *context, const struct run *run, uint32_t key, struct strbuf *out)
{
	(void)context;
	strbuf_add(out, run_key(run, key));
}

/* A key may fare differently in each run. */
void rekey_side(struct side *side, rekey_fn *rekey, void *context, struct store *store)
{
	array_for_each(run, &side->runs) {
		struct copier copier = { store, rekey ? rekey : keep_key, context, true, true };

		*run = copy_run(&copier, run, true);
		copier_release(&copier);
	}
}

/* Divides runs among the values of one field. */
struct splitter {
	size_t place;
	struct dict values;
	id_list part_of;	 /* by key, the id of its value */
	ARRAY(struct run) parts; /* by value; they borrow the figures of the run at hand */
	id_list present;	 /* the values that this run has */
};

static void divide_keys(struct splitter *splitter, const struct run *run)
{
	array_extend(&splitter->part_of, dict_size(&run->store->keys));
	array_for_each(key, &run->keys) {
		uint32_t value = dict_intern(&splitter->values,
					     hist_key_field(run_key(run, *key), splitter->place));
		struct run *part = array_slot(&splitter->parts, value);

		if (!part->store) {
			*part = (struct run){ run->store, .objects = run->objects };
			array_for_each(series, &run->series)
				array_add(&part->series)->metric = series->metric;
			array_push(&splitter->present, value);
		}
		splitter->part_of.at[*key] = value;
		array_push(&part->keys, *key);
	}
}

static struct run_series *series_for(struct splitter *splitter, uint32_t key, size_t metric)
{
	uint32_t value = *array_slot(&splitter->part_of, key);
	struct run *part = array_slot(&splitter->parts, value);

	return array_slot(&part->series, metric);
}

static void divide_run(struct splitter *splitter, const struct run *run)
{
	splitter->present.nr = 0;
	divide_keys(splitter, run);
	for (size_t metric = 0; metric < run->series.nr; metric++) {
		array_for_each(entry, &run->series.at[metric].entries) {
			struct run_series *own = series_for(splitter, entry->key, metric);

			array_push(&own->entries, *entry);
		}
		array_for_each(cost, &run->series.at[metric].costs) {
			struct run_series *own =
				series_for(splitter, run_node(run, cost->node).key, metric);

			array_push(&own->costs, *cost);
		}
	}
}

static void part_release(struct run *part)
{
	array_for_each(series, &part->series) {
		array_release(&series->entries);
		array_release(&series->costs);
	}
	array_release(&part->series);
	array_release(&part->keys);
	part->store = NULL;
}

static int by_label(const void *left, const void *right, void *context)
{
	const struct side *a = left, *b = right;
	const bool *rest_last = context;

	if (*rest_last && a->is_rest != b->is_rest)
		return COMPARE(a->is_rest, b->is_rest);
	return strverscmp(a->label, b->label);
}

static void name_part(struct side *side, struct span value, const struct side *whole)
{
	side->label = must_strdup(value.len ? value.at : NO_VALUE);
	side->named = true;
	side->is_rest = !value.len;
	if (!side->paths.nr)
		array_for_each(path, &whole->paths)
			strlist_add(&side->paths, span_of(*path));
}

void split_side(side_list *out, const struct side *whole, const struct projection *projection,
		size_t place, struct store *store)
{
	struct shortening shortening;
	struct copier copier = copier_for(projection, &shortening, store);
	struct splitter splitter = { place };

	copier.part_of = &splitter.part_of;
	array_for_each(run, &whole->runs) {
		divide_run(&splitter, run);
		array_extend(out, splitter.parts.nr);
		array_for_each(value, &splitter.present) {
			struct run *part = &splitter.parts.at[*value];
			struct run copy = copy_run(&copier, part, has_stacks(run));

			part_release(part);
			if (!copy.keys.nr)
				continue;
			side_add_run(&out->at[*value], copy, NULL);
			if (whole->paths.nr == whole->runs.nr)
				strlist_add(&out->at[*value].paths,
					    span_of(whole->paths.at[run - whole->runs.at]));
		}
	}
	for (uint32_t value = 0; value < dict_size(&splitter.values); value++)
		name_part(&out->at[value], dict_key(&splitter.values, value), whole);

	/* What lies between phases would be a poor baseline for them. */
	bool rest_last = projection->from->fields[place].id == FIELD_PHASE;

	array_sort(out, by_label, &rest_last);
	dict_release(&splitter.values);
	array_release(&splitter.part_of);
	array_release(&splitter.parts);
	array_release(&splitter.present);
	copier_release(&copier);
	store_seal(store);
}
