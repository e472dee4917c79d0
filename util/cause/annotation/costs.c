#include "util/cause/annotation/costs.h"

#include "util/base/alloc.h"

typedef ARRAY(uint32_t) line_list;

/* Each stack gets the line of its innermost frame in the function. False if none has a caller. */
static bool find_lines_of_stacks(line_list *out, struct skips *skips, int side,
				 const struct hist *run, const line_list *by_key)
{
	struct dict calls = { 0 };
	line_list skipped = { 0 }; /* by id in `calls` */

	for (uint32_t id = 0; id < stacks_size(&run->stacks); id++) {
		struct stack_node node = stacks_node(&run->stacks, id);

		array_push(out, by_key->at[node.key]);
		if (node.parent == NO_ID)
			continue;

		uint32_t keys[] = { stacks_node(&run->stacks, node.parent).key, node.key };
		uint32_t call = dict_intern(&calls, BYTES_OF(keys));

		if (call >= skipped.nr)
			array_push(&skipped, out->at[id] == NO_ID ? skips_line(skips, side, run,
									       keys[0], keys[1])
								  : out->at[id]);
		out->at[id] = skipped.at[call] != NO_ID ? skipped.at[call] : out->at[node.parent];
	}

	bool has_callers = skipped.nr;

	dict_release(&calls);
	array_release(&skipped);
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

bool charge_lines(struct skips *skips, int side, const struct hist *run, bool relative,
		  struct hist *out)
{
	line_list by_key = { 0 }, by_stack = { 0 };
	uint32_t rest = (uint32_t)skips->sheet->lines.nr + 1;

	add_keys(out, (size_t)rest + 1);
	for (uint32_t key = 0; key < dict_size(&run->keys); key++)
		array_push(&by_key, sheet_line_at(skips->sheet, skips->subject, side,
						  spot_of_key(run, skips->layout, key)));

	bool has_callers = by_key.nr && find_lines_of_stacks(&by_stack, skips, side, run, &by_key);

	array_for_each(series, &run->series) {
		size_t metric = hist_add_metric(out, &series->metric);

		accum_merge(hist_entry(out, metric, NO_ID), &series->filtered_out);
		for (size_t id = 0; id < MIN(series->by_stack.nr, by_stack.nr); id++)
			if (series->by_stack.at[id].count &&
			    !(relative && by_stack.at[id] == NO_ID))
				accum_add_weight(
					hist_entry(out, metric, MIN(by_stack.at[id], rest)),
					series->by_stack.at[id].count,
					series->by_stack.at[id].weight);
	}
	array_release(&by_key);
	array_release(&by_stack);
	return has_callers;
}
