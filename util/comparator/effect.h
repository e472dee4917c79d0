/* How large a change is: Cohen's classes, and the measures of a comparison tree's figures. */
#ifndef UTIL_COMPARATOR_EFFECT_H
#define UTIL_COMPARATOR_EFFECT_H

#include "util/compare/table.h"

enum effect {
	EFFECT_NEGLIGIBLE,
	EFFECT_SMALL,
	EFFECT_MEDIUM,
	EFFECT_LARGE,
};

/* The class of a Cohen's d of either sign. */
enum effect effect_of_d(double d);

/* In the figure's unit. */
number figure_growth(const struct row *figure, struct side_pair pair);

/* In percent; NAN from zero or for a figure that a side lacks. */
double figure_change(const struct row *figure, struct side_pair pair);

/*
 * Cohen's d over the single calls, if the figure is a mean; otherwise NAN. It is infinite if the
 * sides differ and neither varies.
 */
double figure_cohens_d(const struct row *figure, struct side_pair pair);

/* The class of the figure's Cohen's d. If it has none, the size of the change decides. */
enum effect figure_effect(const struct row *figure, struct side_pair pair);

bool figure_regresses(const struct row *figure, struct side_pair pair);

#endif
