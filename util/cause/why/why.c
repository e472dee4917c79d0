#include "util/cause/why/why.h"

#include "util/base/alloc.h"
#include "util/cause/why/bystanders.h"
#include "util/cause/why/describe.h"
#include "util/verdict/verdict.h"

#include <math.h>

/* Of the baseline's total. Where code lands in memory moves a function by about this much. */
#define LEAST_SHARE 0.02
#define STRICTER_ALPHA 0.1 /* of alpha, for a row that the total does not bear out */
#define MOST_CAUSES 8
#define MOST_GUESSES 3
#define MOST_SPOTS 8
#define LEAST_GUESS 0.1	 /* of the best score */
#define SAME_FILE 0.5	 /* the nearness of two functions in one file */
#define NEVER_SEEN 0.7	 /* what is left of the score of a function that no sample shows */
#define RIVALS_PART 0.35 /* of the score that its claim would give it */
#define NEIGHBOURLY 0.25
#define NEAR_GUESS (NEIGHBOURS_CLAIM * NEIGHBOURLY * NEVER_SEEN) /* of the added time */
#define MOSTLY_EXPLAINED 0.7

struct suspect {
	uint32_t function;
	double score, as_neighbour;
	const struct row *charge; /* may be NULL */
	bool is_cause;
};

/* Zeroed, with its table, it is empty. */
struct inquest {
	const struct table *table;
	struct program program;
	struct edit_search search;
	struct samples samples;
	struct charges charges;
	ARRAY(struct suspect) suspects; /* by function, until they are sorted */
	double added;			/* by the rows that grew */
	double direct;			/* the part of that which has a direct claim and no doubt */
	double by_old_calls; /* the part whose claim is direct, but comes through an old call */
};

static number clear_savings(const struct table *table)
{
	number sum = 0;

	array_for_each(row, &table->entries)
		if (charge_diff(*row) < 0 &&
		    verdict_is_significant(row_judgement(*row, CHARGED_SIDES).verdict))
			sum -= charge_diff(*row);
	return sum;
}

/*
 * Time can move between rows with no harm done, as when a tail call becomes a call, and one row in
 * twenty passes by chance. So the total must have grown with it.
 */
static bool has_grown(const struct row *row)
{
	const struct table *table = row->table;
	struct judgement own = row_judgement(row, CHARGED_SIDES);
	enum verdict of_total = row_judgement(table->total, CHARGED_SIDES).verdict;
	number diff = charge_diff(row);

	if (!verdict_is_significant(own.verdict) ||
	    diff < LEAST_SHARE * row_value(table->total, 0, SCOPE_SELF))
		return false;
	if (of_total == VERDICT_WORSE)
		return true;
	return charge_diff(table->total) > 0 &&
	       (2 * charge_diff(table->total) >= diff || 2 * clear_savings(table) < diff) &&
	       (own.caveat || own.p <= STRICTER_ALPHA * table->comparison->rules.alpha);
}

static void weigh_charges(struct inquest *inquest, struct side_pair pair)
{
	struct charges *charges = &inquest->charges;

	charges_release(charges);
	charges_make(charges, &inquest->samples, &inquest->program, inquest->table, pair);
	inquest->added = inquest->direct = inquest->by_old_calls = 0;
	inquest->suspects.nr = 0;
	for (uint32_t id = 0; id < inquest->program.functions.nr; id++)
		array_push(&inquest->suspects, (struct suspect){ id });
	array_for_each(row, &charges_table(charges)->entries) {
		struct suspect *suspect = &inquest->suspects.at[charge_function(*row)];

		inquest->added += has_grown(*row) ? (double)charge_diff(*row) : 0;
		if (charge_is_of_edit(*row))
			*suspect = (struct suspect){ suspect->function, .charge = *row,
						     .is_cause = has_grown(*row) };
	}
	for (uint32_t node = 0; node < stacks_size(&inquest->samples.stacks); node++) {
		const struct blame *blame = &charges->blames[node];

		if (blame->claim.function == NO_ID)
			continue;

		struct suspect *suspect = &inquest->suspects.at[blame->claim.function];

		suspect->score += blame->claim.strength * charges->growth[node];
		if (blame->rival.function != NO_ID)
			inquest->suspects.at[blame->rival.function].score +=
				RIVALS_PART * blame->rival.strength * charges->growth[node];
		else if (suspect->is_cause && blame->holds && blame->claim.strength >= DIRECT_CLAIM)
			*(blame->claim.by_old_call ? &inquest->by_old_calls : &inquest->direct) +=
				charges->growth[node];
	}
}

static const char *home_of(struct function *function)
{
	struct definition *definition = &function->sides[1];
	place_list places = { 0 };

	if (!definition->path && definition->address &&
	    places_at(definition->binary, definition->address, &places))
		definition->path = array_last(&places).home;
	array_release(&places);
	return definition->path;
}

static void score_neighbours(struct inquest *inquest, uint32_t spot, double growth)
{
	struct program *program = &inquest->program;
	double *nearness = must_calloc(program->functions.nr, sizeof(*nearness));
	const char *home = home_of(&program->functions.at[spot]);

	nearness[spot] = 1;
	program_spread(program, nearness);
	for (uint32_t id = 0; id < program->functions.nr; id++) {
		const struct function *function = &program->functions.at[id];
		const char *path = function->sides[1].path;
		double by_file = home && path && !strcmp(home, path) ? SAME_FILE : 0;

		inquest->suspects.at[id].as_neighbour +=
			growth * NEIGHBOURS_CLAIM * edit_weight(function->edit) *
			(1 - (1 - nearness[id]) * (1 - by_file)) * (function->ran ? 1 : NEVER_SEEN);
	}
	free(nearness);
}

/* By function, the growth that no edit has a direct claim to. The caller frees it. */
static double *unexplained_growth(const struct inquest *inquest)
{
	const struct charges *charges = &inquest->charges;
	double *growth = must_calloc(inquest->program.functions.nr, sizeof(*growth));

	for (uint32_t node = 0; node < stacks_size(&inquest->samples.stacks); node++)
		if (charges->blames[node].claim.strength < DIRECT_CLAIM ||
		    charges->blames[node].claim.by_old_call)
			growth[charges->blames[node].spot] += charges->growth[node];
	return growth;
}

/* A function that is too quick to be sampled is found among the callees of its neighbours. */
static void examine_neighbours(struct inquest *inquest)
{
	size_t nr_functions = inquest->program.functions.nr;
	double *nearness = unexplained_growth(inquest);
	bool *chosen = must_calloc(nr_functions, sizeof(*chosen));

	for (size_t id = 0; id < nr_functions; id++)
		nearness[id] = nearness[id] >= LEAST_GUESS * inquest->added;
	program_spread(&inquest->program, nearness);
	for (size_t id = 0; id < nr_functions; id++)
		chosen[id] = nearness[id] >= NEIGHBOURLY;
	edits_catch_up(&inquest->search, chosen);
	edits_follow_calls(&inquest->search, chosen, nr_functions);
	free(nearness);
	free(chosen);
}

/* An edit can act through data, as a weak hash does. Returns the best score. */
static double score_guesses(struct inquest *inquest)
{
	size_t nr_functions = inquest->program.functions.nr;
	double *growth = unexplained_growth(inquest), best = 0;

	for (int round = 0; round < MOST_SPOTS; round++) {
		uint32_t spot = 0;

		for (uint32_t id = 0; id < nr_functions; id++)
			spot = growth[id] > growth[spot] ? id : spot;
		if (growth[spot] > 0)
			score_neighbours(inquest, spot, growth[spot]);
		growth[spot] = 0;
	}
	/* A caller is a neighbour too, and must not count twice. */
	array_for_each(suspect, &inquest->suspects) {
		suspect->score = fmax(suspect->score, suspect->as_neighbour);
		best = fmax(best, suspect->score);
	}
	free(growth);
	return best;
}

/* Reading all the code takes time, and far code scores little. So any near edit ends the search. */
static void guess(struct inquest *inquest, struct side_pair pair)
{
	examine_neighbours(inquest);
	weigh_charges(inquest, pair);
	if (score_guesses(inquest) >= NEAR_GUESS * inquest->added)
		return;
	edits_catch_up(&inquest->search, NULL);
	edits_follow_calls(&inquest->search, NULL, 0);
	weigh_charges(inquest, pair);
	score_guesses(inquest);
}

static int by_score(const void *left, const void *right, void *context)
{
	const struct suspect *a = left, *b = right;

	(void)context;
	return a->score != b->score ? COMPARE(b->score, a->score)
				    : COMPARE(a->function, b->function);
}

/* What a cause added below another cause, which may only be calling it more often. */
static double growth_below_causes(const struct inquest *inquest, uint32_t function)
{
	const struct samples *samples = &inquest->samples;
	bool *is_below = must_calloc(stacks_size(&samples->stacks), sizeof(*is_below));
	double growth = 0;

	for (uint32_t node = 0; node < stacks_size(&samples->stacks); node++) {
		const struct blame *blame = &inquest->charges.blames[node];
		uint32_t parent = stacks_node(&samples->stacks, node).parent;
		uint32_t own = samples_frame(samples, node).function;

		is_below[node] = (parent != NO_ID && is_below[parent]) ||
				 (own != function && inquest->suspects.at[own].is_cause);
		if (blame->holds && blame->claim.function == function &&
		    blame->claim.node != NO_ID && is_below[blame->claim.node])
			growth += inquest->charges.growth[node];
	}
	free(is_below);
	return growth;
}

/* Does the best suspect leave no reasonable doubt? Ask before the suspects are sorted. */
static bool is_sure(const struct inquest *inquest)
{
	const struct suspect *best = inquest->suspects.at;
	size_t nr_near = 0;

	array_for_each(suspect, &inquest->suspects) {
		best = suspect->score > best->score ? suspect : best;
		nr_near += suspect->score > 0;
	}

	/* A line that always made its call is proved guilty only by the lack of other edits. */
	double explained = inquest->direct + (nr_near == 1 ? inquest->by_old_calls : 0);

	return best->is_cause && explained >= MOSTLY_EXPLAINED * inquest->added &&
	       2 * charge_diff(best->charge) > inquest->added &&
	       row_judgement(best->charge, CHARGED_SIDES).verdict != VERDICT_SUSPECT &&
	       2 * growth_below_causes(inquest, best->function) <= charge_diff(best->charge);
}

static void list_causes(struct inquest *inquest, struct causes *causes, bool with_guesses)
{
	const struct evidence evidence = { &inquest->search, &inquest->samples, &inquest->charges };
	size_t nr_guesses = with_guesses ? 0 : MOST_GUESSES;

	array_sort(&inquest->suspects, by_score, NULL);
	array_for_each(suspect, &inquest->suspects) {
		const struct row *charge = suspect->charge;
		struct cause cause = { .is_guess = !suspect->is_cause };

		if (causes->list.nr == MOST_CAUSES ||
		    (cause.is_guess &&
		     (suspect->score <= 0 ||
		      suspect->score < LEAST_GUESS * inquest->suspects.at[0].score ||
		      nr_guesses++ >= MOST_GUESSES)))
			continue;
		cause.diff = charge ? charge_diff(charge) : 0;
		cause.verdict = verdict_name(charge ? row_judgement(charge, CHARGED_SIDES).verdict
						    : VERDICT_UNTESTED);
		describe_cause(&cause, &evidence, suspect->function, &causes->strings);
		array_push(&causes->list, cause);
	}
}

static void list_unchanged(const struct inquest *inquest, struct causes *causes)
{
	array_for_each(row, &charges_table(&inquest->charges)->entries) {
		const char *name = inquest->program.functions.at[charge_function(*row)].name;

		if (!charge_is_of_edit(*row) && has_grown(*row))
			array_push(&causes->unchanged,
				   (struct spending){ arena_copy(&causes->strings, span_of(name)),
						      charge_diff(*row) });
	}
	spending_trim(&causes->unchanged);
}

static void advise(struct inquest *inquest, struct causes *causes)
{
	const struct cause *first = causes->list.at;
	bool lacks_sources =
		first && first->file &&
		!edits_diff(&inquest->search,
			    &inquest->program.functions
				     .at[program_find(&inquest->program, first->function)],
			    1);

	struct error err;

	if (causes->knows_code && listing_check(&err) < 0)
		strlist_add(&causes->advice, span_of(err.message));
	if (!causes->knows_code)
		strlist_addf(&causes->advice, "to compare the code, give perf recordings with "
					      "their binaries, as dft-record -g makes them");
	else if (!inquest->samples.has_callers)
		strlist_addf(&causes->advice,
			     "to charge callers for what they call, record with dft-record -g");
	if (inquest->samples.lacks_lines)
		strlist_addf(&causes->advice,
			     "for lines and inlined functions, compile with cc -g");
	if (lacks_sources)
		strlist_addf(&causes->advice, "to see the edits, build each side in a folder of "
					      "its own, and keep its sources");
}

void why_slower(const struct table *table, struct side_pair pair, const side_list *runs,
		const struct key_layout *layout)
{
	const struct side *const sides[] = { &runs->at[pair.base], &runs->at[pair.variant] };
	struct causes *causes = &table->comparison->causes;
	struct inquest inquest = { table, .search.program = &inquest.program };

	array_for_each(rename, &table->comparison->renames)
		if (rename->side == pair.variant && !pair.base)
			program_rename(&inquest.program, rename->baseline_name, rename->name);
	builds_pair(&inquest.program.builds, sides[0], sides[1]);
	samples_gather(&inquest.samples, &inquest.search, sides, layout, &table->metric);
	weigh_charges(&inquest, pair);
	if (bystanders_find(&inquest.program, &inquest.samples, &inquest.charges))
		weigh_charges(&inquest, pair);

	bool needs_guesses = inquest.direct < MOSTLY_EXPLAINED * inquest.added && inquest.added > 0;

	if (needs_guesses)
		guess(&inquest, pair);
	*causes = (struct causes){ table, pair,
				   .whole = row_value(table->total, pair.base, SCOPE_SELF),
				   .got_slower = inquest.added > 0,
				   .knows_code = inquest.program.builds.pairs.nr };
	if (causes->got_slower) {
		causes->is_sure = is_sure(&inquest);
		list_causes(&inquest, causes, needs_guesses);
		list_unchanged(&inquest, causes);
		advise(&inquest, causes);
	}
	array_release(&inquest.suspects);
	charges_release(&inquest.charges);
	samples_release(&inquest.samples);
	edit_search_release(&inquest.search);
	program_release(&inquest.program);
}
