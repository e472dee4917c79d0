/*
 * Pairing decides which entries of which runs are the same thing. It rewrites each key to take out
 * what differs between runs without meaning anything; entries with equal keys then share a row.
 */
#ifndef UTIL_HIST_PAIRING_H
#define UTIL_HIST_PAIRING_H

#include "util/hist/alias.h"
#include "util/hist/field.h"
#include "util/hist/side.h"

struct pairing_options {
	const alias_list *aliases; /* may be NULL */
};

/* The keys of all sides after pairing, numbered from 0. A zeroed set is empty. */
struct key_set {
	struct key_layout layout;
	ARRAY(const char *const *) keys; /* by id, a string for each field */
	struct dict strings;		 /* equal strings are equal pointers */
	struct arena storage;
};

/* For each run, a map from its own ids to the shared ones. */
typedef ARRAY(uint32_t *) id_map_list;

/* Fills `keys`, whose layout is set, and adds a map to `maps` for each run of each side in turn. */
void pair_keys(struct key_set *keys, id_map_list *maps, const side_list *sides,
	       const struct pairing_options *options);

void key_set_release(struct key_set *keys);
void id_map_list_release(id_map_list *maps);

#endif
