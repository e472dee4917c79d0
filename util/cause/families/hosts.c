#include "util/cause/families/evidence.h"
#include "util/cause/families/traits.h"
#include "util/code/places.h"
#include "util/pair/names.h"

/* A host takes at least this much of the part's cost, which also bounds how much code is read. */
#define LEAST_TAKEN 0.1

/* The net row of a helper that is inlined all over would hide more than it shows. */
#define MOST_HOSTS 3

/* Inlining folds constants and drops what a call needs, so not all of the code survives. */
#define LEAST_CODE_HELD 0.6

/* Without binaries, the costs must agree within this factor. */
#define COST_FACTOR 1.5

/* How deep to follow calls through other functions that were inlined too. */
#define MOST_LEVELS 3

static double gain_of(const struct function *host, int side)
{
	return host->self[!side] - host->self[side];
}

static bool calls(const struct listing *listing, const char *name)
{
	array_for_each(instruction, &listing->instructions)
		if (instruction->kind == INSTRUCTION_CALL && instruction->target &&
		    !strcmp(instruction->target, name))
			return true;
	return false;
}

/* Does `caller` lead to `part` on its side, by calls that `other`, the host's other build, lacks?
 */
static bool reaches(const struct function *part, int side, const struct listing *caller,
		    const struct listing *other, int levels)
{
	if (calls(caller, part->name))
		return true;
	array_for_each(instruction, &caller->instructions) {
		if (levels == 1 || instruction->kind != INSTRUCTION_CALL || !instruction->target ||
		    calls(other, instruction->target))
			continue;
		const struct routine_pair *code =
			build_pair_named(part->build, instruction->target);
		const struct listing *callee =
			code && code->sides[side] && !code->sides[!side]
				? build_pair_listing(part->build, code->sides[side])
				: NULL;

		if (callee && callee != caller && reaches(part, side, callee, other, levels - 1))
			return true;
	}
	return false;
}

static bool gained_its_code(struct lineup *lineup, struct function *host, struct function *part,
			    int side)
{
	struct traits gained = { 0 }, before = { 0 }, own = { 0 };

	traits_add_code(&gained, function_listing(lineup, host, !side), host->name, false);
	traits_add_code(&before, function_listing(lineup, host, side), host->name, false);
	traits_add_code(&own, function_listing(lineup, part, side), part->name, false);
	traits_subtract(&gained, &before);
	bool has_gained = traits_within(&own, &gained) >= LEAST_CODE_HELD;

	traits_release(&gained);
	traits_release(&before);
	traits_release(&own);
	return has_gained;
}

static bool has_inlined(struct binary *binary, const struct listing *listing, const char *name)
{
	struct span bare = symbol_bare_name(span_of(name));
	place_list places = { 0 };
	bool found = false;

	array_for_each(instruction, &listing->instructions) {
		if (found || !places_at(binary, instruction->address, &places))
			break;
		array_for_each(place, &places)
			found |= span_equal(symbol_bare_name(span_of(place->function)), bare);
	}
	array_release(&places);
	return found;
}

static bool is_host_by_code(struct lineup *lineup, struct function *host, struct function *part,
			    int side)
{
	const struct routine_pair *code =
		host->object == part->object ? function_code(lineup, host) : NULL;

	if (!code || code->change != CODE_CHANGED || host->build != part->build)
		return false;
	const struct listing *calling = function_listing(lineup, host, side);
	const struct listing *holding = function_listing(lineup, host, !side);

	/* Debug information is slow to load, so it comes last. */
	return calling && holding && !calls(holding, part->name) &&
	       reaches(part, side, calling, holding, MOST_LEVELS) &&
	       (gained_its_code(lineup, host, part, side) ||
		has_inlined(build_pair_binary(host->build, !side), holding, part->name));
}

/* A caller's own cost grew by about what the part cost below it. */
static bool is_host_by_stacks(const struct lineup *lineup, const struct function *host,
			      const struct function *part, int side)
{
	array_for_each(caller, row_children(part->rows.at[0], RELATION_CALLERS)) {
		number cost = row_value(*caller, lineup->sides[side], SCOPE_SELF);

		if (lineup_find(lineup, *caller) == host)
			return host->object == part->object &&
			       gain_of(host, side) <= cost * COST_FACTOR &&
			       cost <= gain_of(host, side) * COST_FACTOR;
	}
	return false;
}

const char *find_hosts(struct lineup *lineup, struct function *part, int side, function_list *out)
{
	bool has_code = function_code(lineup, part);
	size_t nr_before = out->nr;

	if (!(part->self[side] > 0) || !(has_code ? function_listing(lineup, part, side) != NULL
						  : function_is_well_sampled(lineup, part, side)))
		return NULL;
	array_for_each(host, &lineup->functions)
		if (gain_of(host, side) >= LEAST_TAKEN * part->self[side] &&
		    (has_code ? is_host_by_code(lineup, host, part, side)
			      : is_host_by_stacks(lineup, host, part, side)))
			array_push(out, host);
	if (out->nr - nr_before > MOST_HOSTS)
		out->nr = nr_before;
	if (out->nr == nr_before)
		return NULL;
	return has_code ? "one build has a call where the other has the callee's code"
			: "the caller's own cost changed by what the callee costs";
}
