/* The gist of a table: how its total changed, how sure that is, and which row changed it most. */
#ifndef UI_REPORT_ANSWER_GIST_H
#define UI_REPORT_ANSWER_GIST_H

#include "ui/view/options.h"

struct gist {
	const struct table *table; /* the one whose rows make up the total */
	struct side_pair pair; /* the baseline and the gravest variant, or the only side twice */
	bool among_variants;
	size_t nr_runs; /* of the side that has fewer */

	/* Wall time stands in for a trace's total, since nothing can be tested. */
	bool of_wall_time;
	number before, after; /* for a level metric, 1 and the geometric mean of the ratios */
	int direction;	      /* 1 or -1 if the total moved by --min-change or more; otherwise 0 */
	enum verdict verdict;
	bool unclear;
	bool is_scaled;	 /* the sides were scaled so that their totals are equal */
	bool is_waiting; /* wall time grew, and CPU time does not account for it */

	const struct row *row; /* may be NULL */
	size_t nr_rows;	       /* that have a cost of their own */
	size_t nr_worse, nr_better, nr_unclear;
	const struct row
		*unsettled; /* the total or the row that more runs should be made for; or NULL */
};

/* The gist follows the sides and the zoom in `options`, but not the order or the other filters. */
struct gist gist_of(const struct table *table, const struct view_options *options);

/*
 * The gist for the answer of a report whose first table has the gist `first`. If a cost of the
 * whole run got worse in a way that the profile cannot show, the result is about that cost instead.
 */
struct gist gist_of_report(const struct gist *first, const struct view_options *options);

/* A side's total, as the gist counts it. NAN for a level metric. */
number gist_total(const struct gist *gist, size_t side);

/* The geometric mean of the rows' ratios, or NAN. `count` gets how many rows have one. */
number geometric_mean_ratio(const struct table *table, struct side_pair pair, uint64_t *count);

/* The row's verdict, corrected for the variants that the gist was chosen among. */
enum verdict gist_verdict(const struct gist *gist, const struct row *row);

#endif
