#include "util/hist/project.h"

#include "util/base/alloc.h"

#define NO_VALUE "(none)"

/* Copies a hist into several. `part_of` gives the part for each key. */
struct projection {
	const struct hist *from;
	struct hist *parts;
	const uint32_t *part_of;
	uint32_t *key_map, *node_map;
};

static void project_keys(struct projection *projection, size_t nr_fields)
{
	const struct hist *from = projection->from;

	for (uint32_t key = 0; key < dict_size(&from->keys); key++) {
		struct hist *part = &projection->parts[projection->part_of[key]];
		struct span whole = dict_key(&from->keys, key),
			    last = hist_key_field(whole, nr_fields - 1);

		projection->key_map[key] =
			dict_intern(&part->keys, span_between(whole.at, last.at + last.len + 1));
		if (key < from->origins.nr)
			hist_mark_origin(part, projection->key_map[key], from->origins.at[key]);
	}
}

/* A stack whose caller went to another part starts afresh. */
static void project_stacks(struct projection *projection)
{
	const struct stacks *stacks = &projection->from->stacks;

	for (uint32_t id = 0; id < stacks_size(stacks); id++) {
		struct stack_node node = stacks_node(stacks, id);
		uint32_t part = projection->part_of[node.key];
		bool continues = node.parent != NO_ID &&
				 projection->part_of[stacks_node(stacks, node.parent).key] == part;

		projection->node_map[id] =
			stacks_push(&projection->parts[part].stacks,
				    continues ? projection->node_map[node.parent] : NO_ID,
				    projection->key_map[node.key]);
	}
}

static void project(const struct hist *from, size_t nr_fields, const uint32_t *part_of,
		    struct hist *parts, size_t nr_parts)
{
	struct projection projection = {
		.from = from,
		.parts = parts,
		.part_of = part_of,
		.key_map = must_calloc(dict_size(&from->keys), sizeof(uint32_t)),
		.node_map = must_calloc(stacks_size(&from->stacks), sizeof(uint32_t)),
	};

	project_keys(&projection, nr_fields);
	project_stacks(&projection);
	for (size_t part = 0; part < nr_parts; part++) {
		array_for_each(series, &from->series)
			hist_add_metric(&parts[part], &series->metric);
		array_for_each(object, &from->objects)
			hist_add_object(&parts[part], object);
	}
	for (size_t metric = 0; metric < from->series.nr; metric++) {
		const struct series *series = &from->series.at[metric];

		for (uint32_t key = 0; key < series->by_key.nr; key++)
			accum_merge(
				hist_entry(&parts[part_of[key]], metric, projection.key_map[key]),
				&series->by_key.at[key]);
		for (uint32_t id = 0; id < series->by_stack.nr; id++)
			cost_add(
				hist_stack_cost(&parts[part_of[stacks_node(&from->stacks, id).key]],
						metric, projection.node_map[id]),
				series->by_stack.at[id]);
	}
	free(projection.key_map);
	free(projection.node_map);
}

static void copy_paths(struct side *to, const struct side *from)
{
	array_for_each(path, &from->paths)
		strlist_add(&to->paths, span_of(*path));
}

void project_sides(side_list *out, const side_list *sides, size_t nr_fields)
{
	array_for_each(side, sides) {
		struct side *copy = array_add(out);

		*copy = (struct side){ .label = must_strdup(side->label),
				       .named = side->named,
				       .work = side->work };
		copy_paths(copy, side);
		array_for_each(run, &side->runs) {
			uint32_t *one_part = must_calloc(dict_size(&run->keys), sizeof(*one_part));
			struct hist shorter = { .time = run->time };

			project(run, nr_fields, one_part, &shorter, 1);
			facts_merge(&shorter.facts, &run->facts);
			side_add_run(copy, &shorter);
			free(one_part);
		}
	}
}

static int by_label(const void *left, const void *right, void *context)
{
	const struct side *a = left, *b = right;

	(void)context;
	return strverscmp(a->label, b->label);
}

void split_side(side_list *out, const struct side *whole, size_t place)
{
	struct dict values = { 0 };

	array_for_each(run, &whole->runs) {
		uint32_t *part_of = must_calloc(dict_size(&run->keys), sizeof(*part_of));

		for (uint32_t key = 0; key < dict_size(&run->keys); key++)
			part_of[key] = dict_intern(
				&values, hist_key_field(dict_key(&run->keys, key), place));
		struct hist *parts = must_calloc(dict_size(&values), sizeof(*parts));

		project(run, place, part_of, parts, dict_size(&values));
		array_extend(out, dict_size(&values));
		for (uint32_t value = 0; value < dict_size(&values); value++) {
			if (dict_size(&parts[value].keys))
				side_add_run(&out->at[value], &parts[value]);
			hist_release(&parts[value]);
		}
		free(parts);
		free(part_of);
	}
	for (uint32_t value = 0; value < dict_size(&values); value++) {
		struct span name = dict_key(&values, value);

		out->at[value].label = must_strdup(name.len ? name.at : NO_VALUE);
		out->at[value].named = true;
		copy_paths(&out->at[value], whole);
	}
	array_sort(out, by_label, NULL);
	dict_release(&values);
}
