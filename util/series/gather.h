/*
 * Reduces the runs of a series, one at a time, to a number for each key and metric, so that no run
 * needs to stay in memory. The names are paired once, at the end. A zeroed gatherer is empty.
 */
#ifndef UTIL_SERIES_GATHER_H
#define UTIL_SERIES_GATHER_H

#include "util/compare/build.h"
#include "util/series/history.h"

struct gatherer {
	struct hist metrics;	 /* each once, as its series */
	ARRAY(struct hist) eras; /* sums of runs; a new sum starts at each run with a new object */
	struct dict objects;
	ARRAY(struct digest) digests; /* one for each run and metric, in order of points */
};

/* Points come in order. The run's keys follow `layout`. */
void gatherer_add_run(struct gatherer *gatherer, size_t point, const struct hist *run,
		      const struct key_layout *layout);

/* Fills a comparison that has only its key's layout, and a chronology that has only its points. */
void gatherer_finish(struct gatherer *gatherer, const struct comparison_options *options,
		     struct comparison *comparison, struct chronology *chronology);

void gatherer_release(struct gatherer *gatherer);

#endif
