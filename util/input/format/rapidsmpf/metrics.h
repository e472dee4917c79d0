/* The metrics of rapidsmpf's rows, in the order of the report. */
#ifndef UTIL_INPUT_FORMAT_RAPIDSMPF_METRICS_H
#define UTIL_INPUT_FORMAT_RAPIDSMPF_METRICS_H

#include "util/input/format/rapidsmpf/ledger.h"

enum figure {
	FIGURE_BYTES,
	FIGURE_TIME,
	FIGURE_STREAM_DELAY,
	FIGURE_HIT_RATE,
	FIGURE_VALUE,
	FIGURE_MEAN_BYTES,
	FIGURE_MEMORY, /* one for each memory_field */
	FIGURE_FORMATTER = FIGURE_MEMORY + NR_MEMORY_FIELDS,
	FIGURE_AMOUNT,
	FIGURE_DIVISOR,
	FIGURE_ENTRIES,
	NR_FIGURES,
};

extern const struct metric figure_metrics[NR_FIGURES];

/*
 * Puts the metrics of all runs in one order. If any run has a metric that comes from stats, every
 * run gets that metric.
 */
void align_metrics(struct profile *const *profiles, size_t nr_profiles);

#endif
