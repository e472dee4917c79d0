/*
 * The steps of pairing that look at more than one name at a time: objects that were renamed,
 * symbols that moved to another object, and objects that lack symbols on some side.
 */
#ifndef UTIL_PAIR_RELINK_H
#define UTIL_PAIR_RELINK_H

#include "util/hist/side.h"
#include "util/pair/key-set.h"

/* A symbol in an object on one side. Its strings are the key set's. */
struct location {
	const char *object;
	const char *symbol; /* NULL if the key has none */
	size_t side;
	double cost; /* in parts of a run, summed over runs and metrics */
};

typedef ARRAY(struct location) location_list;

/* What relinking did to a location. */
struct relinking {
	rule_set rules;
	const char *moved_from; /* with RULE_MOVED: its object, after any renaming */
};

/*
 * Rewrites the locations so that those which are the same code have the same names. `history` is
 * NULL, or has a zeroed item for each location.
 */
void relink(location_list *locations, struct relinking *history, const side_list *sides,
	    struct key_set *keys, strlist *warnings);

#endif
