/* The functions that have a cost on two sides of a table, with what their binaries say of them. */
#ifndef UTIL_CAUSE_FAMILIES_LINEUP_H
#define UTIL_CAUSE_FAMILIES_LINEUP_H

#include "util/code/routine.h"
#include "util/compare/comparison.h"

/* Here and in the files that use this, side 0 is the baseline and side 1 the variant. */
struct function {
	const char *object; /* NULL if the key has none */
	const char *name;
	row_list rows; /* several if the key has further fields */
	double self[2], inclusive[2];
	uint64_t nr_records[2];

	/* Set by function_code(). */
	bool is_looked_up;
	struct build_pair *build;
	const struct routine_pair *code;
};

typedef ARRAY(struct function *) function_list;

/* A lineup must not move. While it exists, the comparison's sides must hold their runs. */
struct lineup {
	struct table *table; /* NULL if no table is by function; the rest is then empty */
	size_t sides[2];
	bool has_a_row_each; /* the key has nothing but the symbol and its object */
	struct dict ids;
	ARRAY(struct function) functions;
	function_list lone[2]; /* the costliest functions that only this side sampled, in order */
	struct builds builds;
};

void lineup_init(struct lineup *lineup, const struct comparison *comparison, size_t variant);
void lineup_release(struct lineup *lineup);

/* The function of an entry, a caller or a callee. NULL if it costs too little to be listed. */
struct function *lineup_find(const struct lineup *lineup, const struct row *row);

/*
 * Does the function cost enough on this side to be worth explaining? The threshold is higher if its
 * machine code is not known.
 */
bool function_is_notable(struct lineup *lineup, struct function *function, int side);

/*
 * Does the function have so many samples on this side that it cannot lack them on the other by
 * chance?
 */
bool function_is_well_sampled(const struct lineup *lineup, const struct function *function,
			      int side);

/*
 * The function's routine in both builds, or NULL if the binaries cannot tell. If both sides ran the
 * same binary, the result has no `sides`.
 */
const struct routine_pair *function_code(struct lineup *lineup, struct function *function);

/* NULL if that side's binary lacks it, or cannot be read. */
const struct listing *function_listing(struct lineup *lineup, struct function *function, int side);

/* Do the binaries say that only this side has it? */
bool function_is_built_only_on(struct lineup *lineup, struct function *function, int side);

#endif
