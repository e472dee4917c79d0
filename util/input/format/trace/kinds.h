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
	struct kind_part *recent;
};

/* Makes each record's note its kind, from 1. All notes of the shapes must come from here. */
void kinds_find(struct kinds *kinds, const struct shapes *shapes, struct sighting *known,
		size_t nr);

/* Then divides those kinds by the value in one more slot. `nr` is at most MOST_SIGHTINGS. */
void kinds_divide(struct kinds *kinds, size_t slot, struct sighting *known, size_t nr);

/* All kinds so far are below this, modulo MOST_KINDS. */
static inline size_t kinds_nr_places(const struct kinds *kinds)
{
	return kinds->nr_forgotten ? MOST_KINDS : (size_t)dict_size(&kinds->names) + 1;
}

void kinds_release(struct kinds *kinds);

#endif
