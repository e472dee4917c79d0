#include "util/pair/key-set.h"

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

void key_set_release(struct key_set *keys)
{
	array_release(&keys->keys);
	array_release(&keys->former_names);
	array_release(&keys->migrations);
	strlist_release(&keys->notes);
	ledger_release(&keys->ledger);
	dict_release(&keys->half_blind);
	dict_release(&keys->strings);
	arena_release(&keys->storage);
}
