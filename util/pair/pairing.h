/*
 * Pairing decides which entries of which runs are the same thing. It rewrites each key to take out
 * what differs between builds without meaning anything; entries with equal keys then share a row.
 */
#ifndef UTIL_PAIR_PAIRING_H
#define UTIL_PAIR_PAIRING_H

#include "util/hist/side.h"
#include "util/pair/alias.h"
#include "util/pair/key-set.h"

/*
 * A function that a variant has under another name. The names are those that the other rules of
 * pairing give.
 */
struct rename {
	size_t side;
	char *object; /* NULL if the key has none */
	char *name, *baseline_name;
	enum pair_rule rule;
};

typedef ARRAY(struct rename) rename_list;

void rename_list_release(rename_list *renames);

struct pairing_options {
	const alias_list *aliases; /* may be NULL */
	bool exact_names;	   /* apply nothing but those aliases */
	bool keeps_ledger;
	rename_list renames; /* borrowed */
};

struct mapped_key {
	uint32_t stored, paired;
};

/* The keys of one side, each once, in the order in which its runs list them. */
typedef ARRAY(struct mapped_key) key_map;

typedef ARRAY(key_map) key_map_list;

/* Fills `keys`, whose layout is set, and the empty `maps` with a map for each side. */
void pair_keys(struct key_set *keys, key_map_list *maps, const side_list *sides,
	       const struct pairing_options *options, strlist *warnings);

void key_map_list_release(key_map_list *maps);

#endif
