/*
 * Interns byte strings and numbers them 0, 1, 2... in order of arrival. It is the project's hash
 * table: to map a key to a value, keep an array indexed by the key's id. A zeroed dict is empty.
 */
#ifndef UTIL_BASE_DICT_H
#define UTIL_BASE_DICT_H

#include "util/base/arena.h"

#include <stdint.h>

#define NO_ID UINT32_MAX

typedef ARRAY(uint32_t) id_list;

struct dict {
	ARRAY(struct span) keys; /* by id; each is followed by a NUL, and never moves */
	struct dict_slot *slots;
	size_t nr_slots;
	struct arena storage;
};

/* The id of `key`, which is added if it is new. */
uint32_t dict_intern(struct dict *dict, struct span key);

/* The id of `key`, or NO_ID. */
uint32_t dict_find(const struct dict *dict, struct span key);

/* The dict's own copy of `key`, so that equal strings are equal pointers. */
const char *dict_string(struct dict *dict, struct span key);

/*
 * Frees the index to save memory. You can then look up a key by its id, but not an id by its key.
 */
void dict_seal(struct dict *dict);

/* Empties the dict. Its copies of the keys stay valid until dict_release(). */
void dict_forget(struct dict *dict);

void dict_release(struct dict *dict);

static inline uint32_t dict_size(const struct dict *dict)
{
	return (uint32_t)dict->keys.nr;
}

/* Adds `key`, and returns whether it was new. */
static inline bool dict_add(struct dict *dict, struct span key)
{
	uint32_t nr_before = dict_size(dict);

	return dict_intern(dict, key) == nr_before;
}

static inline struct span dict_key(const struct dict *dict, uint32_t id)
{
	return dict->keys.at[id];
}

/* The bytes of an object without padding, for use as a key. */
#define BYTES_OF(object) ((struct span){ (const char *)&(object), sizeof(typeof(object)) })

#endif
