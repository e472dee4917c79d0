/*
 * Pairs the names that some side lacks by comparing looser forms of them, such as the name without
 * its line number. Names that already pair exactly keep all their detail.
 */
#ifndef UTIL_PAIR_LIKENESS_H
#define UTIL_PAIR_LIKENESS_H

#include "util/base/array.h"
#include "util/base/dict.h"
#include "util/pair/rule.h"

struct like_name {
	const char *name; /* what it is called now */
	rule_set rules;	  /* that made it so */
	size_t next_side; /* one after the last that has it */
};

struct sighting {
	uint32_t id, side;
};

/* A zeroed likeness has no names. Its strings are interned, so equal ones are equal pointers. */
struct likeness {
	struct dict ids;
	ARRAY(struct like_name) names;
	ARRAY(struct sighting) sightings;
	bool has_renamed;
};

/* Notes that a side has this name. The sides must come in order. */
void likeness_note(struct likeness *likeness, const char *name, size_t side);

/* Gives one name to those that are alike. `strings` interns the names. */
void likeness_settle(struct likeness *likeness, size_t nr_sides, struct dict *strings);

/* What has become of a name, whether it was noted or not. */
struct like_name likeness_find(const struct likeness *likeness, const char *name);

void likeness_release(struct likeness *likeness);

#endif
