/*
 * Pairing decides which entries of which runs are the same thing. It rewrites each key to take out
 * what differs between builds without meaning anything; entries with equal keys then share a row.
 */
#ifndef UTIL_PAIR_PAIRING_H
#define UTIL_PAIR_PAIRING_H

#include "util/hist/field.h"
#include "util/hist/side.h"
#include "util/pair/alias.h"

struct pairing_options {
	const alias_list *aliases; /* may be NULL */
	bool exact_names;	   /* apply nothing but those aliases */
};

struct key {
	const char *const *values; /* one for each field */
	char origin;		   /* perf's mark of user or kernel code, or 0 */
};

/* A value that an input had where the key has another. */
struct former_name {
	uint32_t key;
	const char *name;
};

/* The keys of all sides after pairing, numbered from 0. A zeroed set is empty. */
struct key_set {
	struct key_layout layout;
	ARRAY(struct key) keys;
	ARRAY(struct former_name) former_names;
	strlist notes;	     /* pairings that a reader of the report should know of */
	struct dict strings; /* equal strings are equal pointers */
	struct arena storage;
};

/* For each run, a map from its own ids to the shared ones. */
typedef ARRAY(uint32_t *) id_map_list;

/* Fills `keys`, whose layout is set, and adds a map to `maps` for each run of each side in turn. */
void pair_keys(struct key_set *keys, id_map_list *maps, const side_list *sides,
	       const struct pairing_options *options, strlist *warnings);

/* The fields that are empty in every key. None if there are no keys. */
field_set key_set_empty_fields(const struct key_set *keys);

void key_set_release(struct key_set *keys);
void id_map_list_release(id_map_list *maps);

#endif
