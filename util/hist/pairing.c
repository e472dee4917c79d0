#include "util/hist/pairing.h"

#include "util/base/alloc.h"

/* Each distinct name is looked at once, however many runs have it. */
struct renamer {
	struct key_set *keys;
	const struct pairing_options *options;
	struct dict seen;
	ARRAY(const char *) renamed; /* by id in `seen` */
};

static const char *rename_value(struct renamer *renamer, struct span name)
{
	uint32_t id = dict_intern(&renamer->seen, name);

	if (id == renamer->renamed.nr) {
		const char *alias = alias_list_find(renamer->options->aliases, name);

		array_push(&renamer->renamed,
			   dict_string(&renamer->keys->strings, alias ? span_of(alias) : name));
	}
	return renamer->renamed.at[id];
}

/* Aliases rename functions and operations; in a key that has neither, they rename anything. */
static field_set aliased_fields(const struct key_layout *layout)
{
	field_set names = FIELD_BIT(FIELD_SYMBOL) | FIELD_BIT(FIELD_PARENT) | FIELD_BIT(FIELD_NAME);

	for (size_t i = 0; i < layout->nr; i++)
		if (names & FIELD_BIT(layout->fields[i].id))
			return names;
	return ~(field_set)0;
}

static void rename_key(struct renamer *renamer, struct span key, const char **out)
{
	const struct key_layout *layout = &renamer->keys->layout;
	field_set aliased = renamer->options->aliases ? aliased_fields(layout) : 0;
	struct span value;

	for (size_t i = 0; i < layout->nr && span_next(&key, '\0', &value); i++)
		out[i] = aliased & FIELD_BIT(layout->fields[i].id)
				 ? rename_value(renamer, value)
				 : dict_string(&renamer->keys->strings, value);
}

static uint32_t number_key(struct key_set *keys, struct dict *tuples, const char **values)
{
	size_t size = keys->layout.nr * sizeof(*values);
	uint32_t id = dict_intern(tuples, (struct span){ (const char *)values, size });

	if (id == keys->keys.nr)
		array_push(&keys->keys, memcpy(arena_alloc(&keys->storage, size), values, size));
	return id;
}

void pair_keys(struct key_set *keys, id_map_list *maps, const side_list *sides,
	       const struct pairing_options *options)
{
	struct renamer renamer = { .keys = keys, .options = options };
	struct dict tuples = { 0 };
	const char *values[MOST_KEY_FIELDS] = { 0 };

	array_for_each(side, sides) {
		array_for_each(run, &side->runs) {
			uint32_t *map = must_calloc(dict_size(&run->keys), sizeof(*map));

			for (uint32_t key = 0; key < dict_size(&run->keys); key++) {
				rename_key(&renamer, dict_key(&run->keys, key), values);
				map[key] = number_key(keys, &tuples, values);
			}
			array_push(maps, map);
		}
	}
	dict_release(&tuples);
	dict_release(&renamer.seen);
	array_release(&renamer.renamed);
}

void key_set_release(struct key_set *keys)
{
	array_release(&keys->keys);
	dict_release(&keys->strings);
	arena_release(&keys->storage);
}

void id_map_list_release(id_map_list *maps)
{
	array_for_each(map, maps)
		free(*map);
	array_release(maps);
}
