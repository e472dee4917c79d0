/*
 * Numbers the kinds of a trace's records. Records are of one kind if they fill the same slots, and
 * have the same values in the telling slots (see shapes.h), whatever their shapes. A zeroed struct
 * knows no kinds.
 */
#ifndef UTIL_INPUT_FORMAT_TRACE_KINDS_H
#define UTIL_INPUT_FORMAT_TRACE_KINDS_H

#include "util/base/dict.h"
#include "util/json/shapes.h"

/*
 * When there are this many kinds, all are forgotten. A kind may therefore get a second number, but
 * a number is never reused for another kind.
 */
#define MOST_KINDS 32768

struct kinds {
	struct dict names;
	uint64_t nr_forgotten;
	struct kind_part *recent;
};

/*
 * Sets each record's note to its kind, counted from 1. Nothing else may set notes on these shapes.
 */
void kinds_find(struct kinds *kinds, const struct shapes *shapes, struct sighting *known,
		size_t nr);

/*
 * After kinds_find(), divides the kinds by the value in one more slot. `nr` is at most
 * MOST_SIGHTINGS.
 */
void kinds_divide(struct kinds *kinds, size_t slot, struct sighting *known, size_t nr);

/* All kinds so far are below this, modulo MOST_KINDS. */
static inline size_t kinds_nr_places(const struct kinds *kinds)
{
	return kinds->nr_forgotten ? MOST_KINDS : (size_t)dict_size(&kinds->names) + 1;
}

void kinds_release(struct kinds *kinds);

#endif
