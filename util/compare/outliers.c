#include "util/compare/outliers.h"

#include "util/base/alloc.h"
#include "util/compare/comparison.h"
#include "util/stats/inference.h"

#include <math.h>

#define MOST_SHOWN_SIDES 4

static int furthest_first(const void *left, const void *right, void *context)
{
	const struct outlier *a = left, *b = right;

	(void)context;
	return a->distance != b->distance ? COMPARE(b->distance, a->distance)
					  : COMPARE(b->side, a->side);
}

static bool takes_part(const struct table *table, size_t side)
{
	return !table->comparison->sides.at[side].is_rest;
}

static double row_median(const struct row *row, double *scratch)
{
	size_t count = 0;

	for (size_t side = 0; side < row->table->nr_sides; side++)
		if (takes_part(row->table, side))
			count += !isnan(scratch[count] = (double)row_value(row, side, SCOPE_SELF));
	return count ? median_of(scratch, count) : NAN;
}

/*
 * Totals would not do: the others wait for a straggler, so all may take equally long. Rows of a
 * level metric have no common scale, and count in proportion.
 */
static outlier_list rank_sides(const struct table *table)
{
	double *scratch = must_calloc(table->nr_sides, sizeof(*scratch));
	double *largest = must_calloc(table->nr_sides, sizeof(*largest));
	outlier_list outliers = { 0 };

	for (size_t side = 0; side < table->nr_sides; side++)
		if (takes_part(table, side))
			array_push(&outliers, (struct outlier){ .side = side });
	array_for_each(row, &table->entries) {
		double median = row_median(*row, scratch);
		double scale = table->metric.kind == METRIC_LEVEL ? fabs(median) : 1;

		array_for_each(outlier, &outliers) {
			double gap =
				fabs((double)row_value(*row, outlier->side, SCOPE_SELF) - median) /
				scale;

			if (!isfinite(gap))
				continue;
			outlier->distance += gap;
			if (gap > largest[outlier->side]) {
				largest[outlier->side] = gap;
				outlier->row = *row;
				outlier->row_median = median;
			}
		}
	}
	array_sort(&outliers, furthest_first, NULL);
	free(scratch);
	free(largest);
	return outliers;
}

outlier_list rank_outliers(const struct table *table)
{
	return table->nr_sides > MOST_SHOWN_SIDES ? rank_sides(table->total->table)
						  : (outlier_list){ 0 };
}

struct pair_choice outliers_pair(const outlier_list *outliers)
{
	if (!outliers->at)
		return (struct pair_choice){ 0 };
	return (struct pair_choice){ true, array_last(outliers).side, outliers->at[0].side };
}
