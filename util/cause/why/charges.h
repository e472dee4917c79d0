/*
 * A table with a row for the cost that is charged to each edited function. The remaining cost has a
 * row for each function in which it is spent. These rows get verdicts like any others.
 */
#ifndef UTIL_CAUSE_WHY_CHARGES_H
#define UTIL_CAUSE_WHY_CHARGES_H

#include "util/cause/why/blame.h"
#include "util/compare/comparison.h"

/* Zeroed, it is empty. It must not move once it is filled. */
struct charges {
	struct comparison comparison;
	struct blame *blames;
	double *before, *growth; /* by node: the baseline's mean cost, and what the variant adds */
};

#define CHARGED_SIDES ((struct side_pair){ 0, 1, SCOPE_SELF })

/* The metric, the rules and the scaling are those that `model` has for `pair`. */
void charges_make(struct charges *charges, const struct samples *samples,
		  const struct program *program, const struct table *model, struct side_pair pair);

const struct table *charges_table(const struct charges *charges);

/*
 * These give a row's function, and whether the row holds the cost charged to that function's edit.
 */
uint32_t charge_function(const struct row *row);
bool charge_is_of_edit(const struct row *row);

number charge_diff(const struct row *row);

void charges_release(struct charges *charges);

#endif
