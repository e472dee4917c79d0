/* Finds the symbols of a binary that have one stable name, without demangling all the others. */
#ifndef UTIL_CODE_MACHINE_ROSTER_H
#define UTIL_CODE_MACHINE_ROSTER_H

#include "util/code/machine/image.h"

struct roster_entry {
	uint32_t family; /* a hash of what symbols with one stable name have in common */
	uint32_t symbol;
	const char *name; /* its own, or an alias */
};

/* Zeroed, it is empty. It is filled on first use. */
struct roster {
	ARRAY(struct roster_entry) entries;
	bool is_filled;
};

/*
 * Adds the code symbols that have this stable name. `linkage_name` is the linkage name of any such
 * symbol, from any build.
 */
void roster_find(struct roster *roster, const struct image *image, const char *linkage_name,
		 const char *stable_name, symbol_list *out);

void roster_release(struct roster *roster);

#endif
