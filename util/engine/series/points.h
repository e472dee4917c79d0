/* Reads the sides of some sources as the points of a series, a few runs at a time. */
#ifndef UTIL_ENGINE_SERIES_POINTS_H
#define UTIL_ENGINE_SERIES_POINTS_H

#include "util/compare/build.h"
#include "util/engine/answer.h"
#include "util/engine/readings.h"

/* Refuses what a series cannot answer. */
int points_check(const struct source_options *options, const struct question *question,
		 struct error *err);

/* Fills a zeroed answer, which needs releasing even after an error. The inquiry is resolved. */
int points_answer(struct sources *sources, const struct inquiry *inquiry,
		  const struct comparison_options *options, struct watcher watcher,
		  struct answer *answer, struct error *err);

/*
 * Makes two sides from the points nearest to `range.at`: those before it, and those from it on. The
 * caller releases `out->runs`, even after an error.
 */
int points_around(const struct source_options *series, struct point_range range,
		  struct source_options *out, struct error *err);

#endif
