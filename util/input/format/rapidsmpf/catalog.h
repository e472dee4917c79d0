/* A catalog holds the report entries of one input, or of all. A zeroed catalog is empty. */
#ifndef UTIL_INPUT_FORMAT_RAPIDSMPF_CATALOG_H
#define UTIL_INPUT_FORMAT_RAPIDSMPF_CATALOG_H

#include "util/input/format/rapidsmpf/ledger.h"

struct catalog {
	struct dict labels;
	ARRAY(struct entry) entries; /* by label; their text lies in the ledgers */
	struct dict stats;
	ARRAY(uint32_t) users; /* by stat: the first entry that uses it, or NO_ID */
};

enum agreement {
	AGREE_EXACTLY,	/* ranks that are merged need the same formatter and stats */
	AGREE_IN_UNITS, /* runs that are compared may come from different releases */
};

/* Adds a ledger's entries. It is an error if one disagrees with a known entry of the same label. */
int catalog_add(struct catalog *catalog, const struct ledger *ledger, enum agreement agreement,
		struct error *err);

/* These give NULL if there is none. */
const struct entry *catalog_find(const struct catalog *catalog, struct span label);
const struct entry *catalog_user(const struct catalog *catalog, struct span stat);

/*
 * The formatter that a stat's name suggests. If a file defines entries and none of them uses the
 * stat, it is the default formatter. `stat` must end in NUL.
 */
enum formatter catalog_guess(const struct catalog *catalog, struct span stat);

void catalog_release(struct catalog *catalog);

#endif
