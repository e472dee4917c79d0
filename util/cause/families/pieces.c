#include "util/cause/families/evidence.h"
#include "util/cause/families/traits.h"

#include <math.h>

/* A piece costs at least this much of the whole. */
#define LEAST_PIECE 0.05

/* This much of a piece's code is in the whole. It must be long enough for that to be no chance. */
#define LEAST_CODE_FROM_WHOLE 0.6
#define LEAST_CODE_TRAITS 9

#define LEAST_CALLS_FROM_WHOLE 0.9

/* A piece's name has all the words of the whole's, or else this many, which are most of both. */
#define LEAST_WORDS 3
#define LEAST_WORD_LIKENESS 0.7

/* One kind of evidence. */
struct clue {
	const char *reason;
	void (*gather)(struct traits *traits, struct lineup *lineup, struct function *function,
		       int side);
	bool (*fits)(const struct traits *piece, const struct traits *whole);
	double least_covered; /* of the whole's traits, by all the pieces */
	double cost_factor;   /* within which the pieces add up to the whole */
};

static void gather_code(struct traits *traits, struct lineup *lineup, struct function *function,
			int side)
{
	if (function_is_built_only_on(lineup, function, side))
		traits_add_code(traits, function_listing(lineup, function, side), function->name,
				true);
}

static bool code_fits(const struct traits *piece, const struct traits *whole)
{
	return piece->total >= LEAST_CODE_TRAITS &&
	       traits_within(piece, whole) >= LEAST_CODE_FROM_WHOLE;
}

static bool may_be_only_on(struct lineup *lineup, struct function *function, int side)
{
	return !function_code(lineup, function) ||
	       function_is_built_only_on(lineup, function, side);
}

static void gather_callers(struct traits *traits, struct lineup *lineup, struct function *function,
			   int side)
{
	if (may_be_only_on(lineup, function, side) &&
	    function_is_well_sampled(lineup, function, side))
		traits_add_calls(traits, lineup, function, side, RELATION_CALLERS);
}

static bool callers_fit(const struct traits *piece, const struct traits *whole)
{
	return traits_within(piece, whole) >= LEAST_CALLS_FROM_WHOLE;
}

static void gather_words(struct traits *traits, struct lineup *lineup, struct function *function,
			 int side)
{
	if (may_be_only_on(lineup, function, side))
		traits_add_words(traits, function->name);
}

static bool words_fit(const struct traits *piece, const struct traits *whole)
{
	return traits_within(whole, piece) >= 1 ||
	       (traits_in_common(piece, whole) >= LEAST_WORDS &&
		traits_likeness(piece, whole) >= LEAST_WORD_LIKENESS);
}

/* The surest comes first. */
static const struct clue clues[] = {
	{ "the pieces have the machine code of the whole", gather_code, code_fits, 0.5, INFINITY },
	{ "the pieces are named after the whole, and cost about as much", gather_words, words_fit,
	  0, 1.33 },
	{ "the pieces have the callers of the whole, and cost about as much", gather_callers,
	  callers_fit, 0.75, 1.33 },
};

static bool follow(const struct clue *clue, struct lineup *lineup, struct function *whole, int side,
		   function_list *out)
{
	struct traits own = { 0 }, uncovered = { 0 };
	size_t nr_before = out->nr;
	double cost = 0;

	clue->gather(&own, lineup, whole, side);
	clue->gather(&uncovered, lineup, whole, side);
	array_for_each(piece, &lineup->lone[!side]) {
		struct traits traits = { 0 };

		if (!own.total || (*piece)->inclusive[!side] < LEAST_PIECE * whole->inclusive[side])
			break;
		clue->gather(&traits, lineup, *piece, !side);
		if (clue->fits(&traits, &own)) {
			array_push(out, *piece);
			traits_subtract(&uncovered, &traits);
			cost += (*piece)->inclusive[!side];
		}
		traits_release(&traits);
	}
	bool is_sure = out->nr - nr_before >= 2 &&
		       uncovered.total <= (1 - clue->least_covered) * own.total &&
		       cost <= whole->inclusive[side] * clue->cost_factor &&
		       whole->inclusive[side] <= cost * clue->cost_factor;

	if (!is_sure)
		out->nr = nr_before;
	traits_release(&own);
	traits_release(&uncovered);
	return is_sure;
}

const char *find_pieces(struct lineup *lineup, struct function *whole, int side, function_list *out)
{
	for (size_t i = 0; i < ARRAY_SIZE(clues); i++)
		if (follow(&clues[i], lineup, whole, side, out))
			return clues[i].reason;
	return NULL;
}
