#include "util/comparator/effect.h"

#include <math.h>

number figure_growth(const struct row *figure, struct side_pair pair)
{
	return row_stated(figure)[pair.variant] - row_stated(figure)[pair.base];
}

double figure_change(const struct row *figure, struct side_pair pair)
{
	double before = (double)row_stated(figure)[pair.base],
	       after = (double)row_stated(figure)[pair.variant];

	if (before == after)
		return 0;
	return before == 0 ? NAN : 100 * (after - before) / before;
}

double figure_cohens_d(const struct row *figure, struct side_pair pair)
{
	const struct accum *before = row_pooled(figure, pair.base, SCOPE_SELF);
	const struct accum *after = row_pooled(figure, pair.variant, SCOPE_SELF);
	double spread = hypot((double)accum_stdev(before), (double)accum_stdev(after)) / M_SQRT2;
	double shift = (double)(accum_mean(after) - accum_mean(before));

	return shift == 0 && !isnan(spread) ? 0 : shift / spread;
}

enum effect effect_of_d(double d)
{
	return (fabs(d) > 0.2) + (fabs(d) > 0.5) + (fabs(d) > 0.8);
}

enum effect figure_effect(const struct row *figure, struct side_pair pair)
{
	double d = figure_cohens_d(figure, pair), change = fabs(figure_change(figure, pair));

	if (!isnan(d))
		return effect_of_d(d);
	if (isnan(change)) /* new or gone, unless neither side has it */
		return row_stated(figure)[pair.base] > 0 || row_stated(figure)[pair.variant] > 0
			       ? EFFECT_LARGE
			       : EFFECT_NEGLIGIBLE;
	return (change >= 10) + (change >= 25) + (change >= 100);
}

bool figure_regresses(const struct row *figure, struct side_pair pair)
{
	number growth = figure_growth(figure, pair);

	return row_metric(figure)->direction == LOWER_IS_BETTER
		       ? growth > 0
		       : row_metric(figure)->direction == HIGHER_IS_BETTER && growth < 0;
}
