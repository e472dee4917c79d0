#include "util/verdict/spread.h"

#include "util/stats/inference.h"

#include <math.h>

/* The median of a sample's variance over the true one, by Wilson and Hilferty's approximation. */
static double median_bias(double df)
{
	return pow(1 - 2 / (9 * df), 3);
}

double typical_error(const struct row *row, struct side_pair pair)
{
	const struct table_side *sides = row->table->sides;
	ARRAY(double) variances = { 0 };

	for (size_t side = 0; side < row->table->nr_sides; side++) {
		run_values runs = row_runs(row, side, pair.scope);
		struct accum accum = { 0 };

		array_for_each(value, &runs)
			accum_add(&accum, *value, false);

		double spread = (double)(accum_stdev(&accum) / accum_mean(&accum));

		if (runs.nr > 1 && isfinite(spread))
			array_push(&variances, spread * spread / median_bias((double)runs.nr - 1));
		accum_release(&accum);
		array_release(&runs);
	}

	double variance = variances.nr ? median_of(variances.at, variances.nr) : 0;

	array_release(&variances);
	return sqrt(variance / (double)sides[pair.base].nr_runs +
		    variance / (double)sides[pair.variant].nr_runs);
}
