#include "util/cause/renames.h"

#include "util/base/alloc.h"
#include "util/cause/families/traits.h"

#include <math.h>

/* Shorter functions are alike by chance. The second counts the traits of about eight operations. */
#define LEAST_EQUAL_INSTRUCTIONS 5
#define LEAST_CODE_TRAITS 15

#define LEAST_CODE_LIKENESS 0.75
#define LEAST_CALL_LIKENESS 0.8

/* Equal code beats any that is merely alike. */
#define EQUAL_CODE 2

/* A pair must be more alike by this much than either is with a third. */
#define LEAST_LEAD 0.1

/* A function that only one side sampled. Its traits are gathered on first use. */
struct suspect {
	struct function *function;
	bool is_known;
	const struct listing *listing; /* only if the other binary lacks the function */
	struct traits code, callers, callees, words;
};

typedef ARRAY(struct suspect) suspect_list;

static void get_to_know(struct lineup *lineup, struct suspect *suspect, int side)
{
	struct function *function = suspect->function;

	if (suspect->is_known)
		return;
	suspect->is_known = true;
	if (function_is_built_only_on(lineup, function, side)) {
		suspect->listing = function_listing(lineup, function, side);
		traits_add_code(&suspect->code, suspect->listing, function->name, true);
	} else if (!function->code && function_is_well_sampled(lineup, function, side)) {
		traits_add_calls(&suspect->callers, lineup, function, side, RELATION_CALLERS);
		traits_add_calls(&suspect->callees, lineup, function, side, RELATION_CALLEES);
		traits_add_words(&suspect->words, function->name);
	}
}

static bool is_recursion(const struct suspect *suspect, const struct instruction *instruction)
{
	return instruction->target && !strcmp(instruction->target, suspect->function->name);
}

static bool has_equal_code(const struct suspect *old, const struct suspect *new)
{
	size_t count = old->listing->instructions.nr;

	if (count != new->listing->instructions.nr || count < LEAST_EQUAL_INSTRUCTIONS)
		return false;
	for (size_t i = 0; i < count; i++) {
		const struct instruction *a = &old->listing->instructions.at[i];
		const struct instruction *b = &new->listing->instructions.at[i];

		if (strcmp(a->text, b->text) != 0 &&
		    !(is_recursion(old, a) && is_recursion(new, b)))
			return false;
	}
	return true;
}

static double likeness_of_code(const struct suspect *old, const struct suspect *new)
{
	if (old->function->build != new->function->build)
		return 0;
	if (has_equal_code(old, new))
		return EQUAL_CODE;
	double likeness = traits_likeness(&old->code, &new->code);

	return fmin(old->code.total, new->code.total) >= LEAST_CODE_TRAITS &&
			       likeness >= LEAST_CODE_LIKENESS
		       ? likeness
		       : 0;
}

/*
 * Any function that replaces another has its callers. It is the same one only if it also has its
 * callees, and several of them or else all the words of its name.
 */
static double likeness_of_calls(const struct suspect *old, const struct suspect *new)
{
	double callers = traits_likeness(&old->callers, &new->callers);
	double callees = old->callees.total > 0 || new->callees.total > 0
				 ? traits_likeness(&old->callees, &new->callees)
				 : 1;
	size_t nr_shared_callees = 0;

	array_for_each(callee, &old->callees.names.keys)
		nr_shared_callees += traits_amount(&new->callees, callee->at) > 0;
	if (nr_shared_callees < 2 && traits_within(&old->words, &new->words) < 1 &&
	    traits_within(&new->words, &old->words) < 1)
		return 0;
	return fmin(callers, callees) >= LEAST_CALL_LIKENESS ? fmin(callers, callees) : 0;
}

/* 0 if they cannot be one function. */
static double likeness(struct lineup *lineup, struct suspect *old, struct suspect *new)
{
	if (old->function->object != new->function->object ||
	    (!function_is_notable(lineup, old->function, 0) &&
	     !function_is_notable(lineup, new->function, 1)))
		return 0;
	get_to_know(lineup, old, 0);
	get_to_know(lineup, new, 1);
	return old->listing && new->listing ? likeness_of_code(old, new)
					    : likeness_of_calls(old, new);
}

static bool has_rival(struct lineup *lineup, suspect_list *suspects, struct suspect *old,
		      struct suspect *new, double own)
{
	array_for_each(other, &suspects[0])
		if (other != old && likeness(lineup, other, new) > own - LEAST_LEAD)
			return true;
	array_for_each(other, &suspects[1])
		if (other != new &&likeness(lineup, old, other) > own - LEAST_LEAD)
			return true;
	return false;
}

static void add_rename(rename_list *renames, size_t variant, const struct suspect *old,
		       const struct suspect *new)
{
	const char *object = old->function->object;

	array_push(renames, (struct rename){
				    .side = variant,
				    .object = object ? must_strdup(object) : NULL,
				    .name = must_strdup(new->function->name),
				    .baseline_name = must_strdup(old->function->name),
				    .rule = old->listing ? RULE_SAME_CODE : RULE_SAME_CALLS,
			    });
}

static void suspect_list_release(suspect_list *suspects)
{
	array_for_each(suspect, suspects) {
		traits_release(&suspect->code);
		traits_release(&suspect->callers);
		traits_release(&suspect->callees);
		traits_release(&suspect->words);
	}
	array_release(suspects);
}

static void find_renames(const struct comparison *comparison, size_t variant, rename_list *renames)
{
	suspect_list suspects[2] = { 0 };
	struct lineup lineup;

	lineup_init(&lineup, comparison, variant);
	for (int side = 0; side < 2; side++)
		array_for_each(function, &lineup.lone[side])
			array_push(&suspects[side], (struct suspect){ *function });
	array_for_each(old, &suspects[0]) {
		array_for_each(new, &suspects[1]) {
			double own = likeness(&lineup, old, new);

			if (own > 0 && !has_rival(&lineup, suspects, old, new, own))
				add_rename(renames, variant, old, new);
		}
	}
	suspect_list_release(&suspects[0]);
	suspect_list_release(&suspects[1]);
	lineup_release(&lineup);
}

int tabulate_with_renames(struct comparison *comparison, const struct comparison_options *options,
			  struct error *err)
{
	struct comparison_options again = *options;
	strlist *warnings = &comparison->warnings;
	size_t nr_warnings = warnings->nr;
	int ret = comparison_tabulate(comparison, options, err);

	for (size_t variant = 1; ret == 0 && variant < comparison->sides.nr; variant++)
		find_renames(comparison, variant, &again.pairing.renames);
	if (!again.pairing.renames.nr)
		return ret;

	/* Only the tables could show the renames, which are rare enough to start afresh. */
	while (warnings->nr > nr_warnings)
		free(warnings->at[--warnings->nr]);
	comparison_clear(comparison);
	ret = comparison_tabulate(comparison, &again, err);
	comparison->renames = again.pairing.renames;
	return ret;
}
