/* Distributions drawn in one line of text each, on an axis that they share. */
#ifndef UI_REPORT_PLOT_H
#define UI_REPORT_PLOT_H

#include "ui/column/unit.h"
#include "util/stats/accum.h"

struct axis {
	double low, high;
	double log_floor; /* on a logarithmic axis, where smaller values are drawn; otherwise 0 */
	int width;	  /* in cells; 0 if there is nothing to draw */
};

struct axis axis_for(const struct accum *sets, size_t nr_sets, int width);

/* A histogram, or just the range if the single values are not known. */
void plot_distribution(const struct axis *axis, const struct accum *set, const struct style *style,
		       struct strbuf *out);

/* A rule with the value at each end. */
void plot_axis(const struct axis *axis, struct unit unit, const struct style *style,
	       struct strbuf *out);

#endif
