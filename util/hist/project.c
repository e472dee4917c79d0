#include "util/hist/project.h"

#include "util/base/alloc.h"

#define NO_VALUE "(none)"

/* Copies a hist into several. `part_of` gives the part for each key. */
struct projector {
	const struct projection *projection;
	const struct hist *from;
	struct hist *parts;
	const uint32_t *part_of;
	uint32_t *key_map, *node_map;
};

static bool keeps_series(const struct projector *projector, const struct series *series)
{
	return projector->projection->self || series->metric.prominence != METRIC_SECONDARY ||
	       strcmp(series->metric.name, METRIC_SELF) != 0;
}

/* A function that only calls others has a key for the sake of the stacks alone. */
static bool keeps_key(const struct projector *projector, uint32_t key)
{
	if (projector->projection->stacks || !stacks_size(&projector->from->stacks))
		return true;
	array_for_each(series, &projector->from->series)
		if (key < series->by_key.nr && series->by_key.at[key].count)
			return true;
	return false;
}

static void project_keys(struct projector *projector)
{
	const struct key_layout *to = projector->projection->to;
	const struct hist *from = projector->from;
	size_t places[MOST_KEY_FIELDS];
	struct strbuf shorter = { 0 };

	for (size_t i = 0; i < to->nr; i++)
		places[i] = (size_t)key_layout_find_name(projector->projection->from,
							 span_of(to->fields[i].name));
	for (uint32_t key = 0; key < dict_size(&from->keys); key++) {
		struct hist *part = &projector->parts[projector->part_of[key]];

		projector->key_map[key] = NO_ID;
		if (!keeps_key(projector, key))
			continue;
		strbuf_reset(&shorter);
		for (size_t i = 0; i < to->nr; i++) {
			strbuf_add(&shorter, hist_key_field(dict_key(&from->keys, key), places[i]));
			strbuf_addch(&shorter, '\0');
		}
		projector->key_map[key] = dict_intern(&part->keys, strbuf_span(&shorter));
		if (key < from->origins.nr)
			hist_mark_origin(part, projector->key_map[key], from->origins.at[key]);
	}
	strbuf_release(&shorter);
}

/* A stack whose caller went to another part starts afresh. */
static void project_stacks(struct projector *projector)
{
	const struct stacks *stacks = &projector->from->stacks;

	for (uint32_t id = 0; id < stacks_size(stacks); id++) {
		struct stack_node node = stacks_node(stacks, id);
		uint32_t part = projector->part_of[node.key];
		bool continues = node.parent != NO_ID &&
				 projector->part_of[stacks_node(stacks, node.parent).key] == part;

		projector->node_map[id] =
			stacks_push(&projector->parts[part].stacks,
				    continues ? projector->node_map[node.parent] : NO_ID,
				    projector->key_map[node.key]);
	}
}

static void project_series(struct projector *projector, const struct series *series,
			   size_t nr_parts)
{
	const uint32_t *part_of = projector->part_of;
	struct hist *parts = projector->parts;
	size_t metric = 0;

	for (size_t part = 0; part < nr_parts; part++)
		metric = hist_add_metric(&parts[part], &series->metric);
	for (uint32_t key = 0; key < series->by_key.nr; key++)
		if (projector->key_map[key] != NO_ID)
			accum_merge(
				hist_entry(&parts[part_of[key]], metric, projector->key_map[key]),
				&series->by_key.at[key]);
	for (uint32_t id = 0; projector->projection->stacks && id < series->by_stack.nr; id++) {
		struct hist *part = &parts[part_of[stacks_node(&projector->from->stacks, id).key]];

		cost_add(hist_stack_cost(part, metric, projector->node_map[id]),
			 series->by_stack.at[id]);
	}
}

/* Copies all that belongs to a key. What belongs to the whole run is left to the caller. */
static void project(const struct projection *projection, const struct hist *from,
		    const uint32_t *part_of, struct hist *parts, size_t nr_parts)
{
	struct projector projector = {
		.projection = projection,
		.from = from,
		.parts = parts,
		.part_of = part_of,
		.key_map = must_calloc(dict_size(&from->keys), sizeof(uint32_t)),
		.node_map = must_calloc(stacks_size(&from->stacks), sizeof(uint32_t)),
	};

	project_keys(&projector);
	if (projection->stacks)
		project_stacks(&projector);
	array_for_each(series, &from->series)
		if (keeps_series(&projector, series))
			project_series(&projector, series, nr_parts);
	for (size_t part = 0; part < nr_parts; part++)
		array_for_each(object, &from->objects)
			hist_add_object(&parts[part], object);
	free(projector.key_map);
	free(projector.node_map);
}

static void project_run(struct hist *out, const struct hist *run,
			const struct projection *projection)
{
	uint32_t *one_part = must_calloc(dict_size(&run->keys), sizeof(*one_part));

	project(projection, run, one_part, out, 1);
	array_for_each(series, &out->series)
		accum_merge(&series->filtered_out,
			    &hist_find_series(run, &series->metric)->filtered_out);
	activity_merge(&out->activity, &run->activity);
	facts_merge(&out->facts, &run->facts);
	out->time = run->time;
	free(one_part);
}

static void copy_paths(struct side *to, const struct side *from)
{
	array_for_each(path, &from->paths)
		strlist_add(&to->paths, span_of(*path));
}

void project_sides(side_list *out, const side_list *sides, const struct projection *projection,
		   hist_list *made)
{
	array_for_each(side, sides) {
		struct side *copy = array_add(out);

		*copy = (struct side){ .label = side->label ? must_strdup(side->label) : NULL,
				       .named = side->named,
				       .is_rest = side->is_rest,
				       .work = side->work };
		copy_paths(copy, side);
		array_for_each(run, &side->runs) {
			project_run(array_add(made), run, projection);
			side_add_run(copy, &array_last(made));
		}
	}
}

static int by_label(const void *left, const void *right, void *context)
{
	const struct side *a = left, *b = right;
	const bool *rest_last = context;

	if (*rest_last && a->is_rest != b->is_rest)
		return COMPARE(a->is_rest, b->is_rest);
	return strverscmp(a->label, b->label);
}

void split_side(side_list *out, const struct side *whole, const struct projection *projection,
		size_t place, hist_list *made)
{
	struct dict values = { 0 };

	array_for_each(run, &whole->runs) {
		uint32_t *part_of = must_calloc(dict_size(&run->keys), sizeof(*part_of));
		size_t first = made->nr;

		for (uint32_t key = 0; key < dict_size(&run->keys); key++)
			part_of[key] = dict_intern(
				&values, hist_key_field(dict_key(&run->keys, key), place));
		array_extend(made, first + dict_size(&values));
		array_extend(out, dict_size(&values));
		if (dict_size(&values))
			project(projection, run, part_of, &made->at[first], dict_size(&values));
		for (uint32_t value = 0; value < dict_size(&values); value++)
			if (dict_size(&made->at[first + value].keys))
				side_add_run(&out->at[value], &made->at[first + value]);
		free(part_of);
	}
	for (uint32_t value = 0; value < dict_size(&values); value++) {
		struct span name = dict_key(&values, value);

		out->at[value].label = must_strdup(name.len ? name.at : NO_VALUE);
		out->at[value].named = true;
		out->at[value].is_rest = !name.len;
		copy_paths(&out->at[value], whole);
	}
	/* What lies between phases would be a poor baseline for them. */
	bool rest_last = projection->from->fields[place].id == FIELD_PHASE;

	array_sort(out, by_label, &rest_last);
	dict_release(&values);
}

void hist_list_release(hist_list *hists)
{
	array_for_each(hist, hists)
		hist_release(hist);
	array_release(hists);
}
