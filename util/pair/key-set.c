#include "util/pair/key-set.h"

char key_set_origin(const struct key_set *keys, uint32_t key)
{
	return (char)(key < keys->origins.nr ? keys->origins.at[key] : 0);
}

void key_set_mark_origin(struct key_set *keys, uint32_t key, char origin)
{
	if (!origin)
		return;
	*array_slot(&keys->origins, key) = origin;
}

field_set key_set_empty_fields(const struct key_set *keys)
{
	field_set empty = 0;

	for (size_t field = 0; field < keys->layout.nr; field++) {
		size_t key = 0;

		while (key < keys->keys.nr && !*keys->keys.at[key].values[field])
			key++;
		if (key && key == keys->keys.nr)
			empty |= FIELD_BIT(keys->layout.fields[field].id);
	}
	return empty;
}

unsigned char *key_set_add_changes(struct key_set *keys, size_t base, size_t variant)
{
	struct code_changes changes = { base, variant, arena_alloc(&keys->storage, keys->keys.nr) };

	return array_push(&keys->changes, changes).by_key;
}

static enum code_change reversed(enum code_change change)
{
	if (change == CODE_NEW)
		return CODE_GONE;
	return change == CODE_GONE ? CODE_NEW : change;
}

enum code_change key_set_change(const struct key_set *keys, uint32_t key, size_t base,
				size_t variant)
{
	if (key >= keys->keys.nr)
		return CODE_UNKNOWN;
	array_for_each(changes, &keys->changes) {
		if (changes->base == base && changes->variant == variant)
			return changes->by_key[key];
		if (changes->base == variant && changes->variant == base)
			return reversed(changes->by_key[key]);
	}
	return CODE_UNKNOWN;
}

void key_set_release(struct key_set *keys)
{
	array_release(&keys->keys);
	array_release(&keys->origins);
	array_release(&keys->former_names);
	array_release(&keys->migrations);
	array_release(&keys->changes);
	strlist_release(&keys->notes);
	ledger_release(&keys->ledger);
	dict_release(&keys->half_blind);
	dict_release(&keys->strings);
	arena_release(&keys->storage);
}
