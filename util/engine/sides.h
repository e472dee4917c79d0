/* Decides which runs make which side, and what the sides are called. */
#ifndef UTIL_ENGINE_SIDES_H
#define UTIL_ENGINE_SIDES_H

#include "util/engine/readings.h"

/* Fills empty sides, which borrow the runs of the reading. They have no labels yet. */
void sides_gather(side_list *sides, const struct source_options *options,
		  const struct reading *reading);

/* Checks the question's labels, units of work and pair against the number of sides. */
int sides_check(const struct question *question, size_t nr_sides, struct error *err);

/*
 * The question must have passed sides_check() for these two. sides_describe() sets each side's
 * label and units of work.
 */
void sides_describe(side_list *sides, const struct question *question);
struct pair_choice sides_pair(const struct question *question);

bool sides_scale_to_total(const struct question *question);

#endif
