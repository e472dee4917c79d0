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

struct ranking {
	const struct table *table;
	struct outlier *by_side;
	double *largest_gaps; /* by side */
	size_t nr_zeros;      /* the sides on which a missing row counts as 0 */

	/* The row at hand. */
	id_list sides;
	ARRAY(double) values;
};

static void take_value(struct ranking *ranking, const struct row *row, size_t side)
{
	double value = (double)row_value(row, side, SCOPE_SELF);

	if (!takes_part(ranking->table, side) || isnan(value))
		return;
	array_push(&ranking->sides, (uint32_t)side);
	array_push(&ranking->values, value);
}

/* Returns the row's median, and lists all the sides that may be away from it. */
static double find_median(struct ranking *ranking, const struct row *row)
{
	ranking->sides.nr = ranking->values.nr = 0;
	row_for_each_side(side, row)
		take_value(ranking, row, side);
	if (ranking->nr_zeros && !row_stated(row)) {
		if (2 * ranking->sides.nr < ranking->nr_zeros)
			return 0;
		ranking->sides.nr = ranking->values.nr = 0;
		for (size_t side = 0; side < ranking->table->nr_sides; side++)
			take_value(ranking, row, side);
	}
	return ranking->values.nr ? median_of(ranking->values.at, ranking->values.nr) : NAN;
}

/* Rows of a level metric have no common scale, and count in proportion. */
static void add_gaps(struct ranking *ranking, const struct row *row)
{
	double median = find_median(ranking, row);
	double scale = ranking->table->metric.kind == METRIC_LEVEL ? fabs(median) : 1;

	array_for_each(side, &ranking->sides) {
		struct outlier *outlier = &ranking->by_side[*side];
		double gap = fabs((double)row_value(row, *side, SCOPE_SELF) - median) / scale;

		if (!isfinite(gap))
			continue;
		outlier->distance += gap;
		if (gap > ranking->largest_gaps[*side]) {
			ranking->largest_gaps[*side] = gap;
			outlier->row = row;
			outlier->row_median = median;
		}
	}
}

/* Totals would not do: the others wait for a straggler, so all may take equally long. */
static outlier_list rank_sides(const struct table *table)
{
	struct ranking ranking = { table, must_calloc(table->nr_sides, sizeof(*ranking.by_side)),
				   must_calloc(table->nr_sides, sizeof(*ranking.largest_gaps)) };
	outlier_list outliers = { 0 };

	for (size_t side = 0; side < table->nr_sides; side++) {
		ranking.by_side[side].side = side;
		ranking.nr_zeros +=
			takes_part(table, side) && table_missing_value(table, side) == 0;
	}
	array_for_each(row, &table->entries)
		add_gaps(&ranking, *row);
	for (size_t side = 0; side < table->nr_sides; side++)
		if (takes_part(table, side))
			array_push(&outliers, ranking.by_side[side]);
	array_sort(&outliers, furthest_first, NULL);
	free(ranking.by_side);
	free(ranking.largest_gaps);
	array_release(&ranking.sides);
	array_release(&ranking.values);
	return outliers;
}

struct pair_choice outlying_pair(const struct table *table)
{
	outlier_list outliers = rank_sides(table->total->table);
	struct pair_choice pair = outliers_pair(&outliers);

	array_release(&outliers);
	return pair;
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
