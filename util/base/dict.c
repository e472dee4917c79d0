#include "util/base/dict.h"

#include "util/base/alloc.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Open addressing with linear probing, at most half full. */
struct dict_slot {
	uint32_t hash;
	uint32_t id_plus_one; /* 0 in a free slot */
};

static uint32_t hash_of(struct span key)
{
	return (uint32_t)XXH3_64bits(key.at, key.len);
}

/* The slot that holds `key`, or the free one where it belongs. */
static struct dict_slot *probe(const struct dict *dict, struct span key, uint32_t hash)
{
	size_t mask = dict->nr_slots - 1;

	for (size_t i = hash & mask;; i = (i + 1) & mask) {
		struct dict_slot *slot = &dict->slots[i];

		if (!slot->id_plus_one)
			return slot;
		if (slot->hash == hash && span_equal(dict_key(dict, slot->id_plus_one - 1), key))
			return slot;
	}
}

static struct dict_slot *free_slot(const struct dict *dict, uint32_t hash)
{
	size_t mask = dict->nr_slots - 1, i = hash & mask;

	while (dict->slots[i].id_plus_one)
		i = (i + 1) & mask;
	return &dict->slots[i];
}

static void grow(struct dict *dict)
{
	struct dict_slot *old = dict->slots;
	size_t nr_old = dict->nr_slots;

	if (nr_old > UINT32_MAX)
		out_of_memory();
	dict->nr_slots = nr_old ? 2 * nr_old : 16;
	dict->slots = must_calloc(dict->nr_slots, sizeof(*dict->slots));
	for (size_t i = 0; i < nr_old; i++)
		if (old[i].id_plus_one)
			*free_slot(dict, old[i].hash) = old[i];
	free(old);
}

uint32_t dict_intern(struct dict *dict, struct span key)
{
	if (2 * dict->keys.nr >= dict->nr_slots)
		grow(dict);
	uint32_t hash = hash_of(key);
	struct dict_slot *slot = probe(dict, key, hash);

	if (!slot->id_plus_one) {
		array_push(&dict->keys, (struct span){ arena_copy(&dict->storage, key), key.len });
		*slot = (struct dict_slot){ hash, dict_size(dict) };
	}
	return slot->id_plus_one - 1;
}

uint32_t dict_find(const struct dict *dict, struct span key)
{
	uint32_t id_plus_one = dict->nr_slots ? probe(dict, key, hash_of(key))->id_plus_one : 0;

	return id_plus_one ? id_plus_one - 1 : NO_ID;
}

const char *dict_string(struct dict *dict, struct span key)
{
	uint32_t id = dict_intern(dict, key);

	return dict_key(dict, id).at;
}

void dict_seal(struct dict *dict)
{
	free(dict->slots);
	dict->slots = NULL;
	dict->nr_slots = 0;
}

void dict_forget(struct dict *dict)
{
	dict_seal(dict);
	array_release(&dict->keys);
}

void dict_release(struct dict *dict)
{
	dict_forget(dict);
	arena_release(&dict->storage);
}
