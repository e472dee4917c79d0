#include "util/cause/annotation/costs.h"

#include "util/base/alloc.h"
#include "util/pair/names.h"

/* The host that the call at a spot goes to, or NULL. */
static const struct host *host_called_at(const struct sheet_costs *costs, struct spot spot)
{
	struct host caller = { builds_find(&costs->subject->builds, costs->side, spot.binary) };

	if (!caller.pair ||
	    !(caller.routines = build_pair_at(caller.pair, costs->side, spot.address)))
		return NULL;

	const struct listing *listing = host_listing(&caller, costs->side);
	uint32_t index = listing ? listing_index_at(listing, spot.address) : NO_ID;
	const struct instruction *call = index == NO_ID ? NULL : &listing->instructions.at[index];

	if (!call || call->kind != INSTRUCTION_CALL || !call->target)
		return NULL;
	array_for_each(host, &costs->subject->hosts)
		if (host->pair == caller.pair && host_listing(host, costs->side) &&
		    !strcmp(host->routines->sides[costs->side]->name, call->target))
			return host;
	return NULL;
}

/*
 * The one line from which a host calls `callee`. A NULL callee is any function of another object.
 * If several lines do, the line is unknown; and if other code does too, so is the function.
 */
static uint32_t line_that_calls(const struct sheet_costs *costs, const struct host *host,
				const char *callee, bool *found)
{
	const struct listing *listing = host_listing(host, costs->side);
	struct spot spot = { build_pair_binary(host->pair, costs->side) };
	uint32_t line = NO_ID;

	array_for_each(call, &listing->instructions) {
		if (call->kind != INSTRUCTION_CALL || !call->target ||
		    (callee ? strcmp(call->target, callee) != 0
			    : build_pair_named(host->pair, call->target) != NULL))
			continue;
		spot.address = call->address;
		uint32_t own = sheet_line_at(costs->sheet, costs->subject, costs->side, spot);

		line = !*found || own == line	       ? own
		       : own == NO_ID || line == NO_ID ? NO_ID
						       : (uint32_t)costs->sheet->lines.nr;
		*found = true;
	}
	return line;
}

/*
 * A stack lacks a function that ended in a jump to its callee, and one whose callee keeps no frame
 * pointer, as in libc. It then seems that the function's own caller called that callee.
 */
static uint32_t line_skipped_between(const struct sheet_costs *costs, const struct hist *run,
				     const struct host *host, uint32_t callee)
{
	struct spot spot = spot_of_key(run, costs->layout, callee);
	bool is_inside = spot.binary == build_pair_binary(host->pair, costs->side), found = false;
	struct strbuf name = { 0 };

	if (is_inside && build_pair_at(host->pair, costs->side, spot.address) == host->routines)
		return NO_ID;
	symbol_stable_name(&name, key_value(run, costs->layout, callee, FIELD_SYMBOL));
	if (span_ends_with(strbuf_span(&name), "@plt"))
		strbuf_truncate(&name, name.len - strlen("@plt"));

	uint32_t line = line_that_calls(costs, host, strbuf_str(&name), &found);

	strbuf_release(&name);
	if (found || is_inside || (callee < run->origins.nr && run->origins.at[callee] == 'k'))
		return line;
	return line_that_calls(costs, host, NULL, &found);
}

/* What is known of one key of a run. */
struct frame_facts {
	uint32_t line;
	bool is_caller;
	const struct host *called; /* if it is */
};

/* For each stack, the line of its innermost frame in the function. The caller frees. */
static uint32_t *lines_of_stacks(const struct sheet_costs *costs, const struct hist *run,
				 struct frame_facts *keys)
{
	uint32_t *lines = must_calloc(stacks_size(&run->stacks) + 1, sizeof(*lines));

	for (uint32_t id = 0; id < stacks_size(&run->stacks); id++) {
		struct stack_node node = stacks_node(&run->stacks, id);

		lines[id] = keys[node.key].line;
		if (node.parent == NO_ID)
			continue;
		uint32_t caller = stacks_node(&run->stacks, node.parent).key;
		struct frame_facts *above = &keys[caller];

		if (!above->is_caller)
			above->called =
				host_called_at(costs, spot_of_key(run, costs->layout, caller));
		above->is_caller = true;
		if (lines[id] == NO_ID && above->called)
			lines[id] = line_skipped_between(costs, run, above->called, node.key);
		if (lines[id] == NO_ID)
			lines[id] = lines[node.parent];
	}
	return lines;
}

bool sheet_charge_run(const struct sheet_costs *costs, const struct hist *run, struct hist *out)
{
	struct frame_facts *keys = must_calloc(dict_size(&run->keys) + 1, sizeof(*keys));
	struct strbuf name = { 0 };
	bool has_callers = false;

	for (size_t line = 0; line <= costs->sheet->lines.nr; line++) {
		strbuf_reset(&name);
		strbuf_addf(&name, "%zu", line);
		dict_add(&out->keys, (struct span){ name.at, name.len + 1 });
	}
	for (uint32_t key = 0; key < dict_size(&run->keys); key++)
		keys[key].line = sheet_line_at(costs->sheet, costs->subject, costs->side,
					       spot_of_key(run, costs->layout, key));

	uint32_t *by_stack = lines_of_stacks(costs, run, keys);

	array_for_each(series, &run->series) {
		size_t metric = hist_add_metric(out, &series->metric);

		accum_merge(hist_entry(out, metric, NO_ID), &series->filtered_out);
		for (size_t id = 0; id < series->by_stack.nr; id++)
			if (series->by_stack.at[id].count)
				accum_add_weight(hist_entry(out, metric, by_stack[id]),
						 series->by_stack.at[id].count,
						 series->by_stack.at[id].weight);
		for (size_t key = 0; !series->by_stack.nr && key < series->by_key.nr; key++)
			accum_merge(hist_entry(out, metric, keys[key].line),
				    &series->by_key.at[key]);
	}
	for (uint32_t key = 0; key < dict_size(&run->keys); key++)
		has_callers |= keys[key].is_caller;
	strbuf_release(&name);
	free(by_stack);
	free(keys);
	return has_callers;
}
