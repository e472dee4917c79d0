#include "util/cause/why/bystanders.h"

#include "util/base/alloc.h"

#define MOST_FRAMES_BETWEEN 2
#define LEAST_OWN_GROWTH 0.04 /* of the callee's; less could be noise */
#define IN_STEP 0.75

struct growth {
	double before, added;
};

struct record {
	struct growth own;
	double at_edits; /* added at its changed lines */
};

/* How much of a function's growth came through one edited caller. */
struct path {
	struct call call;
	double added;
};

struct trace_survey {
	struct record *records; /* by function */
	struct dict path_ids;
	ARRAY(struct path) paths;
};

static uint32_t edited_caller(const struct program *program, const struct samples *samples,
			      uint32_t node)
{
	uint32_t callee = samples_frame(samples, node).function;

	for (int distance = 0; distance <= MOST_FRAMES_BETWEEN &&
			       (node = stacks_node(&samples->stacks, node).parent) != NO_ID;) {
		uint32_t caller = samples_frame(samples, node).function;

		if (caller != callee && program->functions.at[caller].edit)
			return caller;
		distance += caller != callee;
	}
	return NO_ID;
}

static void survey_stack(struct trace_survey *survey, const struct program *program,
			 const struct samples *samples, struct claim claim, double added)
{
	struct call call = { edited_caller(program, samples, claim.node), claim.function };

	if (samples_frame(samples, claim.node).changed_line)
		survey->records[claim.function].at_edits += added;
	if (call.caller == NO_ID)
		return;

	uint32_t id = dict_intern(&survey->path_ids, BYTES_OF(call));

	array_extend(&survey->paths, (size_t)id + 1);
	survey->paths.at[id].call = call;
	survey->paths.at[id].added += added;
}

static bool is_called_more(const struct trace_survey *survey, const struct path *path,
			   const struct row *charge)
{
	struct growth callee = { (double)row_value(charge, 0, SCOPE_SELF),
				 (double)charge_diff(charge) };
	struct growth caller = survey->records[path->call.caller].own;

	return callee.added > 0 && path->added >= IN_STEP * callee.added &&
	       2 * survey->records[path->call.callee].at_edits < callee.added &&
	       caller.added >= LEAST_OWN_GROWTH * callee.added &&
	       caller.added * callee.before >= IN_STEP * callee.added * caller.before;
}

bool bystanders_find(struct program *program, const struct samples *samples,
		     const struct charges *charges)
{
	struct trace_survey survey = { must_calloc(program->functions.nr,
						   sizeof(*survey.records)) };
	bool found = false;

	for (uint32_t node = 0; node < stacks_size(&samples->stacks); node++) {
		const struct blame *blame = &charges->blames[node];
		struct growth *own = &survey.records[samples_frame(samples, node).function].own;

		own->before += charges->before[node];
		own->added += charges->growth[node];
		if (blame->holds && blame->claim.node != NO_ID)
			survey_stack(&survey, program, samples, blame->claim,
				     charges->growth[node]);
	}
	array_for_each(row, &charges_table(charges)->entries)
		array_for_each(path, &survey.paths)
			if (charge_is_of_edit(*row) && charge_function(*row) == path->call.callee &&
			    is_called_more(&survey, path, *row))
				found = program->functions.at[path->call.callee].is_bystander =
					true;
	free(survey.records);
	dict_release(&survey.path_ids);
	array_release(&survey.paths);
	return found;
}
