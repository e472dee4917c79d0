/* Among many sides of one run, such as its processes, finds those that are unlike the rest. */
#ifndef UTIL_COMPARE_OUTLIERS_H
#define UTIL_COMPARE_OUTLIERS_H

#include "util/compare/table.h"

struct outlier {
	size_t side;
	double distance; /* from the median of all sides, summed over the rows */
	/* The row that adds most to the distance; NULL if the distance is 0. */
	const struct row *row;
	double row_median;
};

typedef ARRAY(struct outlier) outlier_list;

/*
 * Lists the sides, the furthest from the median first. The side of the records that lack the key is
 * left out. The list is empty if a table can show all the sides. The caller releases it.
 */
outlier_list rank_outliers(const struct table *table);

/* The most typical side against the furthest from the rest, if there are any. */
struct pair_choice outliers_pair(const outlier_list *outliers);

/* As outliers_pair(), for any table of three or more sides, even if all of them can be shown. */
struct pair_choice outlying_pair(const struct table *table);

#endif
