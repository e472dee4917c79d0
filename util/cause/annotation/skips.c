#include "util/cause/annotation/skips.h"

#include "util/pair/names.h"

/* A callee's cost is new if the old side has less than this part of it. */
#define NEW_COST_BELOW 0.1

/* The routines that a call instruction goes to. */
struct call_site {
	bool is_indirect; /* so they are those that the stacks have below it */
	ARRAY(struct host) targets;
};

static struct host routine_at(const struct skips *skips, int side, struct spot spot)
{
	struct host own = { spot.binary ? builds_find(&skips->subject->builds, side, spot.binary)
					: NULL };

	own.routines = own.pair ? build_pair_at(own.pair, side, spot.address) : NULL;
	return own;
}

static struct call_site read_call(const struct skips *skips, int side, struct spot spot)
{
	struct host caller = routine_at(skips, side, spot);
	const struct listing *listing = caller.routines ? host_listing(&caller, side) : NULL;
	uint32_t index = listing ? listing_index_at(listing, spot.address) : NO_ID;
	const struct instruction *call = index == NO_ID ? NULL : &listing->instructions.at[index];
	struct call_site site = { 0 };

	if (!call || call->kind != INSTRUCTION_CALL)
		return site;

	struct host target = { caller.pair,
			       call->target ? build_pair_named(caller.pair, call->target) : NULL };

	site.is_indirect = !target.routines;
	if (target.routines)
		array_push(&site.targets, target);
	return site;
}

static struct call_site *site_at(struct skips *skips, int side, struct spot spot)
{
	uint32_t id = dict_intern(&skips->sites[side], BYTES_OF(spot));

	if (id == skips->by_site[side].nr)
		array_push(&skips->by_site[side], read_call(skips, side, spot));
	return &skips->by_site[side].at[id];
}

static void note_call(struct skips *skips, int side, struct spot caller, struct spot callee)
{
	struct call_site *site = site_at(skips, side, caller);
	struct host target =
		site->is_indirect ? routine_at(skips, side, callee) : (struct host){ 0 };

	array_for_each(known, &site->targets)
		if (known->routines == target.routines)
			return;
	if (target.routines && subject_has_host(skips->subject, target.pair, NULL))
		array_push(&site->targets, target);
}

static double *samples_of(struct skips *skips, int side, const struct run *run, uint32_t key)
{
	uint32_t id =
		dict_intern(&skips->symbols, key_value(run, skips->layout, key, FIELD_SYMBOL));

	return array_slot(&skips->samples[side], id);
}

void skips_survey(struct skips *skips, int side, const struct side *runs)
{
	array_for_each(run, &runs->runs) {
		id_list nodes = run_nodes(run);
		struct dict seen = { 0 };

		array_for_each(id, &nodes) {
			struct stack_node call = run_node(run, *id);

			if (call.parent == NO_ID)
				continue;
			call.parent = run_node(run, call.parent).key;
			if (dict_add(&seen, BYTES_OF(call)))
				note_call(skips, side, spot_of_key(run, skips->layout, call.parent),
					  spot_of_key(run, skips->layout, call.key));
		}
		array_for_each(series, &run->series)
			array_for_each(entry, &series->entries)
				*samples_of(skips, side, run, entry->key) +=
					(double)entry->accum.count / (double)runs->runs.nr;
		array_release(&nodes);
		dict_release(&seen);
	}
}

/* A NULL callee is any function of another object. */
static bool is_call_to(const struct host *caller, const struct instruction *call,
		       const char *callee)
{
	if (call->kind != INSTRUCTION_CALL || !call->target)
		return false;
	return callee ? !strcmp(call->target, callee)
		      : !build_pair_named(caller->pair, call->target);
}

static size_t count_calls(const struct host *caller, int side, const char *callee)
{
	const struct listing *listing = host_listing(caller, side);
	size_t count = 0;

	for (size_t i = 0; listing && i < listing->instructions.nr; i++)
		count += is_call_to(caller, &listing->instructions.at[i], callee);
	return count;
}

/*
 * Counts the site's targets that call `callee`, or only those that do so in more places than they
 * did. `last` is one of them.
 */
static size_t count_suspects(const struct call_site *site, int side, const char *callee, bool anew,
			     const struct host **last)
{
	size_t count = 0;

	array_for_each(target, &site->targets) {
		if (count_calls(target, side, callee) >
		    (anew ? count_calls(target, 0, callee) : 0)) {
			*last = target;
			count++;
		}
	}
	return count;
}

/*
 * If several lines call it, the line is unknown; and if other code does, so is the function.
 * `at_edits` looks only at the lines that were edited.
 */
static uint32_t line_that_calls(const struct skips *skips, int side, const struct host *host,
				const char *callee, bool at_edits)
{
	const struct listing *listing = host_listing(host, side);
	struct spot spot = { build_pair_binary(host->pair, side) };
	uint32_t line = NO_ID;

	array_for_each(call, &listing->instructions) {
		if (!is_call_to(host, call, callee))
			continue;
		spot.address = call->address;

		uint32_t own = sheet_line_at(skips->sheet, skips->subject, side, spot);

		if (own == NO_ID)
			return NO_ID;
		if (at_edits &&
		    (own == skips->sheet->lines.nr || !*skips->sheet->lines.at[own].edit))
			continue;
		line = line == NO_ID || line == own ? own : (uint32_t)skips->sheet->lines.nr;
	}
	return line;
}

static uint32_t find_line(struct skips *skips, int side, const struct call_site *site,
			  const struct host *host, const struct run *run, uint32_t key)
{
	struct host own = routine_at(skips, side, spot_of_key(run, skips->layout, key));
	bool is_foreign = own.pair != host->pair;
	const struct host *suspect = NULL;
	struct strbuf name = { 0 };

	symbol_stable_name(&name, key_value(run, skips->layout, key, FIELD_SYMBOL));
	if (span_ends_with(strbuf_span(&name), "@plt"))
		strbuf_truncate(&name, name.len - strlen("@plt"));
	else if (!is_foreign && (site->is_indirect || own.routines == host->routines))
		strbuf_reset(&name); /* it is what the site called */

	const char *callee = strbuf_str(&name);
	size_t nr_suspects = count_suspects(site, side, callee, false, &suspect);
	double before = *samples_of(skips, 0, run, key);
	bool is_new = before < NEW_COST_BELOW * *samples_of(skips, side, run, key);

	/* A library's function may have no symbol, or pass its work to another. */
	if (!nr_suspects && is_foreign && store_origin(run->store, key) != 'k')
		nr_suspects = count_suspects(site, side, callee = NULL, false, &suspect);
	if (nr_suspects > 1 && is_new)
		nr_suspects = count_suspects(site, side, callee, true, &suspect);

	uint32_t line =
		nr_suspects == 1 ? line_that_calls(skips, side, suspect, callee, false) : NO_ID;

	/* Of several lines, an edited one accounts for a cost that the old side did not have. */
	if (nr_suspects == 1 && line == skips->sheet->lines.nr && is_new)
		line = MIN(line, line_that_calls(skips, side, suspect, callee, true));
	strbuf_release(&name);
	return line;
}

uint32_t skips_line(struct skips *skips, int side, const struct run *run, uint32_t caller,
		    uint32_t callee)
{
	const struct call_site *site =
		site_at(skips, side, spot_of_key(run, skips->layout, caller));
	uint32_t line = NO_ID;

	array_for_each(target, &site->targets) {
		if (subject_has_host(skips->subject, target->pair, target->routines)) {
			line = find_line(skips, side, site, target, run, callee);
			break;
		}
	}
	skips->found_any |= line != NO_ID;
	return line;
}

void skips_release(struct skips *skips)
{
	for (int side = 0; side < 2; side++) {
		array_for_each(site, &skips->by_site[side])
			array_release(&site->targets);
		array_release(&skips->by_site[side]);
		dict_release(&skips->sites[side]);
		array_release(&skips->samples[side]);
	}
	dict_release(&skips->symbols);
}
