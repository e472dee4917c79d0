/* Among many sides of one run, such as its processes, finds those that are unlike the rest. */
#ifndef UTIL_COMPARE_OUTLIERS_H
#define UTIL_COMPARE_OUTLIERS_H

#include "util/compare/table.h"

struct outlier {
	size_t side;
	double distance;       /* from the median of all sides, summed over the rows */
	const struct row *row; /* that adds most to it; NULL if there is no distance */
	double row_median;
};

typedef ARRAY(struct outlier) outlier_list;

/*
 * Every side but that of the records without the key, the furthest first; none if there are few
 * enough to show. The caller releases it.
 */
outlier_list rank_outliers(const struct table *table);

/* The most typical side against the furthest from the rest, if there are any. */
struct pair_choice outliers_pair(const outlier_list *outliers);

/* The same for three or more sides, even if all of them can be shown. */
struct pair_choice outlying_pair(const struct table *table);

#endif
