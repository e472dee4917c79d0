#include "util/hist/hist.h"

#include "util/base/alloc.h"

struct span hist_key_field(struct span key, size_t place)
{
	struct span value = { 0 };

	while (span_next(&key, '\0', &value) && place)
		place--;
	return value;
}

struct object object_copy(const struct object *object, struct arena *arena)
{
	return (struct object){
		.path = arena_copy(arena, span_of(object->path)),
		.build_id = arena_copy(arena, span_of(object->build_id)),
		.is_main = object->is_main,
		.binary = object->binary,
	};
}

const struct object *objects_find(const object_set *objects, struct span name)
{
	array_for_each(object, objects)
		if (span_is(name, object->path) || span_is(name, basename(object->path)))
			return object;
	return NULL;
}

const struct series *hist_find_series(const struct hist *hist, const struct metric *metric)
{
	array_for_each(series, &hist->series)
		if (metric_same(&series->metric, metric))
			return series;
	return NULL;
}

size_t hist_add_metric(struct hist *hist, const struct metric *metric)
{
	const struct series *known = hist_find_series(hist, metric);

	if (known)
		return (size_t)(known - hist->series.at);
	array_add(&hist->series)->metric = metric_copy(metric, &hist->names);
	return hist->series.nr - 1;
}

struct accum *hist_entry(struct hist *hist, size_t metric, uint32_t key)
{
	struct series *series = &hist->series.at[metric];

	if (key == NO_ID)
		return &series->filtered_out;
	return array_slot(&series->by_key, key);
}

struct cost *hist_stack_cost(struct hist *hist, size_t metric, uint32_t node)
{
	struct series *series = &hist->series.at[metric];

	array_extend(&series->by_stack, (size_t)node + 1);
	if (!series->by_stack.at[node]) {
		array_extend(&series->costs, series->costs.nr + 1);
		series->by_stack.at[node] = (uint32_t)series->costs.nr;
	}
	return &series->costs.at[series->by_stack.at[node] - 1];
}

void hist_add_object(struct hist *hist, const struct object *object)
{
	array_for_each(known, &hist->objects) {
		if (!strcmp(known->path, object->path)) {
			known->is_main |= object->is_main;
			return;
		}
	}
	array_push(&hist->objects, object_copy(object, &hist->names));
}

void hist_mark_origin(struct hist *hist, uint32_t key, char origin)
{
	if (!origin)
		return;
	*array_slot(&hist->origins, key) = origin;
}

void hist_cover_time(struct hist *hist, number start, number end)
{
	struct time_range *time = &hist->time;

	if (!time->known || start < time->start)
		time->start = start;
	if (!time->known || end > time->end)
		time->end = end;
	time->known = true;
}

void hist_shift(struct hist *hist, number time)
{
	hist->time.start += time;
	hist->time.end += time;
	array_for_each(series, &hist->series) {
		accum_shift(&series->filtered_out, time);
		array_for_each(accum, &series->by_key)
			accum_shift(accum, time);
	}
}

bool hist_is_empty(const struct hist *hist)
{
	array_for_each(series, &hist->series)
		if (series->by_key.nr || series->filtered_out.count)
			return false;
	return true;
}

void hist_merge(struct hist *into, const struct hist *from)
{
	uint32_t *key_map = must_calloc(dict_size(&from->keys), sizeof(*key_map));

	for (uint32_t key = 0; key < dict_size(&from->keys); key++)
		key_map[key] = dict_intern(&into->keys, dict_key(&from->keys, key));
	uint32_t *node_map = stacks_merge(&into->stacks, &from->stacks, key_map);

	array_for_each(series, &from->series) {
		size_t metric = hist_add_metric(into, &series->metric);

		accum_merge(hist_entry(into, metric, NO_ID), &series->filtered_out);
		for (size_t key = 0; key < series->by_key.nr; key++)
			accum_merge(hist_entry(into, metric, key_map[key]),
				    &series->by_key.at[key]);
		for (uint32_t node = 0; node < series->by_stack.nr; node++)
			if (series_cost(series, node))
				cost_add(hist_stack_cost(into, metric, node_map[node]),
					 *series_cost(series, node));
	}
	for (size_t key = 0; key < from->origins.nr; key++)
		hist_mark_origin(into, key_map[key], from->origins.at[key]);
	array_for_each(object, &from->objects)
		hist_add_object(into, object);
	facts_merge(&into->facts, &from->facts);
	activity_merge(&into->activity, &from->activity);
	if (from->time.known)
		hist_cover_time(into, from->time.start, from->time.end);
	free(node_map);
	free(key_map);
}

void hist_release(struct hist *hist)
{
	array_for_each(series, &hist->series) {
		array_for_each(accum, &series->by_key)
			accum_release(accum);
		array_release(&series->by_key);
		array_release(&series->by_stack);
		array_release(&series->costs);
		accum_release(&series->filtered_out);
	}
	array_release(&hist->series);
	array_release(&hist->origins);
	array_release(&hist->objects);
	dict_release(&hist->keys);
	stacks_release(&hist->stacks);
	facts_release(&hist->facts);
	activity_release(&hist->activity);
	arena_release(&hist->names);
	*hist = (struct hist){ 0 };
}
