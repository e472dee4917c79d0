#include "util/cause/annotation/costs.h"

#include "util/base/alloc.h"

/*
 * Each of the run's stacks gets the line of its innermost frame in the function. Both arrays of
 * lines are by the store's ids. Returns false if no stack has a caller.
 */
static bool find_lines_of_stacks(uint32_t *by_stack, struct skips *skips, int side,
				 const struct run *run, const uint32_t *by_key)
{
	id_list nodes = run_nodes(run);
	struct dict calls = { 0 };
	id_list skipped = { 0 }; /* by id in `calls` */

	array_for_each(id, &nodes) {
		struct stack_node node = run_node(run, *id);

		by_stack[*id] = by_key[node.key];
		if (node.parent == NO_ID)
			continue;

		uint32_t keys[] = { run_node(run, node.parent).key, node.key };
		uint32_t call = dict_intern(&calls, BYTES_OF(keys));

		if (call >= skipped.nr)
			array_push(&skipped, by_stack[*id] == NO_ID ? skips_line(skips, side, run,
										 keys[0], keys[1])
								    : by_stack[*id]);
		by_stack[*id] =
			skipped.at[call] != NO_ID ? skipped.at[call] : by_stack[node.parent];
	}

	bool has_callers = skipped.nr;

	dict_release(&calls);
	array_release(&skipped);
	array_release(&nodes);
	return has_callers;
}

static void add_keys(struct hist *out, size_t count)
{
	for (size_t line = 0; line < count; line++) {
		char *name = must_asprintf("%zu", line);

		dict_add(&out->keys, (struct span){ name, strlen(name) + 1 });
		free(name);
	}
}

bool charge_lines(struct skips *skips, int side, const struct run *run, bool relative,
		  struct hist *out)
{
	uint32_t *by_key = must_calloc(dict_size(&run->store->keys), sizeof(*by_key));
	uint32_t *by_stack = must_calloc(stacks_size(&run->store->stacks), sizeof(*by_stack));
	uint32_t rest = (uint32_t)skips->sheet->lines.nr + 1;

	add_keys(out, (size_t)rest + 1);
	array_for_each(key, &run->keys)
		by_key[*key] = sheet_line_at(skips->sheet, skips->subject, side,
					     spot_of_key(run, skips->layout, *key));

	bool has_callers = find_lines_of_stacks(by_stack, skips, side, run, by_key);

	array_for_each(series, &run->series) {
		size_t metric = hist_add_metric(out, &series->metric);

		accum_merge(hist_entry(out, metric, NO_ID), &series->filtered_out);
		array_for_each(cost, &series->costs)
			if (cost->count && !(relative && by_stack[cost->node] == NO_ID))
				accum_add_weight(
					hist_entry(out, metric, MIN(by_stack[cost->node], rest)),
					cost->count, cost->weight);
	}
	free(by_key);
	free(by_stack);
	return has_callers;
}
