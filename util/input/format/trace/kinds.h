/*
 * Numbers the kinds of a trace's records. Records are of one kind if they fill the same slots, and
 * have the same values in the telling ones, whatever their shapes. Zeroed, it knows none.
 */
#ifndef UTIL_INPUT_FORMAT_TRACE_KINDS_H
#define UTIL_INPUT_FORMAT_TRACE_KINDS_H

#include "util/base/dict.h"
#include "util/json/shapes.h"

/* At so many it forgets them. A kind may thus get a second number, but no number a second kind. */
#define MOST_KINDS 32768

struct kinds {
	struct dict names;
	uint64_t nr_forgotten;
};

/* From 1. `telling` has a bit for each slot. */
uint64_t kind_of(struct kinds *kinds, const struct sighting *seen, uint32_t telling);

void kinds_release(struct kinds *kinds);

#endif
