#include "util/pair/pairing.h"

#include "util/base/alloc.h"
#include "util/pair/likeness.h"
#include "util/pair/loosen.h"
#include "util/pair/names.h"
#include "util/pair/relink.h"

#include <math.h>

/* What becomes of the values of one field. Each is worked out once, however many runs have it. */
struct renaming {
	struct dict seen;
	ARRAY(const char *) renamed; /* by id in `seen` */
};

struct pairer {
	struct key_set *keys;
	const struct pairing_options *options;
	const struct store *store;
	struct renaming renamings[MOST_KEY_FIELDS];
	struct strbuf stable, aliased;
	bool is_trace;
	struct likeness likeness;

	int object_field, symbol_field; /* or -1 */
	bool drops_jit_pids;
	location_list locations;
	struct dict location_ids;
	struct relinking *history; /* by location, for the ledger */

	struct dict tuples;	/* gives the key ids */
	struct dict former_ids; /* so that each former name is noted once */
};

static bool is_function(int field)
{
	return field == FIELD_SYMBOL || field == FIELD_FUNCTION || field == FIELD_PARENT;
}

/* The name of a benchmark is its author's choice, so it pairs only as it is. */
static bool names_code(const struct pairer *pairer, int field)
{
	return !pairer->options->exact_names &&
	       (is_function(field) || (field == FIELD_NAME && pairer->is_trace));
}

/* Aliases rename functions and operations; in a key that has neither, they rename anything. */
static bool takes_aliases(const struct key_layout *layout, int field)
{
	for (size_t i = 0; i < layout->nr; i++)
		if (is_function(layout->fields[i].id) || layout->fields[i].id == FIELD_NAME)
			return is_function(field) || field == FIELD_NAME;
	return true;
}

struct choice {
	struct span name; /* holds until the next choice */
	rule_set rules;
	const struct alias *alias;
};

static struct choice choose_name(struct pairer *pairer, int field, struct span name)
{
	const struct pairing_options *options = pairer->options;
	struct strbuf *stable = &pairer->stable;
	const struct alias *alias = NULL;
	rule_set rules = 0;

	strbuf_reset(stable);
	strbuf_reset(&pairer->aliased);
	if (names_code(pairer, field)) {
		rules = is_function(field) ? symbol_stable_name(stable, name)
					   : operation_stable_name(stable, name);
	} else if (pairer->drops_jit_pids && field == FIELD_DSO && object_is_generated(name)) {
		strbuf_addstr(stable, JIT_OBJECT);
		rules = RULE_BIT(RULE_JIT_PID);
	} else {
		strbuf_add(stable, name);
	}

	if (options->aliases && takes_aliases(&pairer->keys->layout, field)) {
		alias = alias_list_apply(options->aliases, strbuf_span(stable), &pairer->aliased);
		if (!alias)
			alias = alias_list_apply(options->aliases, name, &pairer->aliased);
	}
	if (alias)
		return (struct choice){ span_of(strbuf_str(&pairer->aliased)), RULE_BIT(RULE_ALIAS),
					alias };
	return (struct choice){ strbuf_span(stable), rules, NULL };
}

static const char *rename_value(struct pairer *pairer, size_t place, struct span value)
{
	struct renaming *renaming = &pairer->renamings[place];
	const alias_list *aliases = pairer->options->aliases;
	int field = pairer->keys->layout.fields[place].id;

	if (!is_function(field) && !(aliases && aliases->nr)) /* too quick to be worth keeping */
		return dict_string(&pairer->keys->strings, choose_name(pairer, field, value).name);
	uint32_t id = dict_intern(&renaming->seen, value);

	if (id == renaming->renamed.nr)
		array_push(&renaming->renamed, dict_string(&pairer->keys->strings,
							   choose_name(pairer, field, value).name));
	return renaming->renamed.at[id];
}

static void rename_key(struct pairer *pairer, struct span key, const char **out)
{
	struct span value;

	for (size_t i = 0; i < pairer->keys->layout.nr && span_next(&key, '\0', &value); i++) {
		out[i] = rename_value(pairer, i, value);
		if (names_code(pairer, pairer->keys->layout.fields[i].id))
			out[i] = likeness_find(&pairer->likeness, out[i]).name;
	}
}

static struct span stored_key(const struct pairer *pairer, uint32_t key)
{
	return dict_key(&pairer->store->keys, key);
}

static void list_keys(const struct pairer *pairer, key_map_list *maps, const side_list *sides)
{
	uint32_t *last_side = must_calloc(dict_size(&pairer->store->keys), sizeof(*last_side));

	array_for_each(side, sides) {
		key_map *map = array_add(maps);

		array_for_each(run, &side->runs) {
			array_for_each(key, &run->keys) {
				if (last_side[*key] != maps->nr)
					array_push(map, (struct mapped_key){ *key });
				last_side[*key] = (uint32_t)maps->nr;
			}
		}
	}
	free(last_side);
}

static bool has_loose_names(const struct pairer *pairer)
{
	array_for_each(key, &pairer->store->keys.keys)
		if (may_be_loosened(*key))
			return true;
	return false;
}

static void note_names(struct pairer *pairer, size_t side, const key_map *map)
{
	const struct key_layout *layout = &pairer->keys->layout;

	for (size_t i = 0; i < layout->nr; i++) {
		if (!names_code(pairer, layout->fields[i].id))
			continue;
		array_for_each(key, map) {
			struct span name = hist_key_field(stored_key(pairer, key->stored), i);

			likeness_note(&pairer->likeness, rename_value(pairer, i, name), side);
		}
	}
}

/* The location that these values had before relinking. */
static struct location *find_location(struct pairer *pairer, size_t side, const char **values)
{
	struct location location = {
		.object = values[pairer->object_field],
		.symbol = pairer->symbol_field < 0 ? NULL : values[pairer->symbol_field],
		.side = side,
	};
	uint32_t id = dict_intern(&pairer->location_ids, BYTES_OF(location));

	if (id == pairer->locations.nr)
		array_push(&pairer->locations, location);
	return &pairer->locations.at[id];
}

static void add_costs(struct pairer *pairer, const struct run_series *series,
		      const uint32_t *location_of)
{
	double scale = 0;

	array_for_each(entry, &series->entries)
		scale += fabs((double)accum_sum(&entry->accum));
	if (scale > 0)
		array_for_each(entry, &series->entries)
			pairer->locations.at[location_of[entry->key]].cost +=
				fabs((double)accum_sum(&entry->accum)) / scale;
}

static void gather_locations(struct pairer *pairer, const key_map_list *maps,
			     const side_list *sides)
{
	uint32_t *location_of = must_calloc(dict_size(&pairer->store->keys), sizeof(*location_of));
	const char *values[MOST_KEY_FIELDS] = { 0 };

	for (size_t side = 0; side < sides->nr; side++) {
		array_for_each(key, &maps->at[side]) {
			rename_key(pairer, stored_key(pairer, key->stored), values);

			const struct location *location = find_location(pairer, side, values);

			location_of[key->stored] = (uint32_t)(location - pairer->locations.at);
		}
		array_for_each(run, &sides->at[side].runs)
			array_for_each(series, &run->series)
				add_costs(pairer, series, location_of);
	}
	free(location_of);
}

static void note_former_names(struct pairer *pairer, uint32_t id, struct span key)
{
	struct key_set *keys = pairer->keys;
	struct span value;

	for (size_t i = 0; i < keys->layout.nr && span_next(&key, '\0', &value); i++) {
		if (span_is(value, keys->keys.at[id].values[i]))
			continue;
		const char *name = dict_string(&keys->strings, value);
		uintptr_t pair[] = { id, (uintptr_t)name };

		if (dict_intern(&pairer->former_ids, BYTES_OF(pair)) == keys->former_names.nr)
			array_push(&keys->former_names, (struct former_name){ id, name });
	}
}

/* How a value fared before relinking. */
static struct spelling spell(struct pairer *pairer, size_t side, int field, struct span value)
{
	struct dict *strings = &pairer->keys->strings;
	struct choice choice = choose_name(pairer, field, value);
	struct spelling spelling = { .name = dict_string(strings, value), .side = (uint32_t)side };

	if (names_code(pairer, field))
		spelling.rules =
			likeness_find(&pairer->likeness, dict_string(strings, choice.name)).rules;
	if (span_equal(choice.name, value))
		return spelling;
	spelling.rules |= choice.rules;
	if (choice.alias)
		spelling.alias = dict_string(strings, span_of(choice.alias->rule));
	return spelling;
}

/* An object is renamed for all of its symbols, but each of them moves alone. */
static void account_for_object(struct pairer *pairer, struct shared_name shared,
			       struct spelling spelling, const char *symbol,
			       struct relinking relinking)
{
	struct ledger *ledger = &pairer->keys->ledger;
	struct spelling place = { spelling.name, NULL, relinking.rules & RULE_BIT(RULE_MOVED),
				  spelling.side };

	if (symbol)
		ledger_note_spelling(
			ledger, (struct shared_name){ shared.field, shared.name, NULL, symbol },
			place);
	if (relinking.moved_from)
		shared.name = relinking.moved_from;
	spelling.rules |= relinking.rules & ~(RULE_BIT(RULE_MOVED) | RULE_BIT(RULE_UNRESOLVED));
	ledger_note_spelling(ledger, shared, spelling);
}

/* Enters in the ledger how a run's key became the key `id`. `rename` may be NULL. */
static void account_for_key(struct pairer *pairer, size_t side, struct span key, uint32_t id,
			    const struct rename *rename)
{
	struct key_set *keys = pairer->keys;
	const char *const *values = keys->keys.at[id].values;
	const char *renamed[MOST_KEY_FIELDS] = { 0 };
	struct relinking relinking = { 0 };
	struct span value;

	ledger_note_row(&keys->ledger, id, side, key);
	rename_key(pairer, key, renamed);
	if (pairer->history)
		relinking = pairer->history[find_location(pairer, side, renamed) -
					    pairer->locations.at];
	const char *object = pairer->object_field < 0 ? NULL : values[pairer->object_field];
	const char *symbol = pairer->symbol_field < 0 ? NULL : renamed[pairer->symbol_field];

	for (size_t i = 0; i < keys->layout.nr && span_next(&key, '\0', &value); i++) {
		const struct field *field = &keys->layout.fields[i];
		struct shared_name shared = { dict_string(&keys->strings, span_of(field->name)),
					      values[i] };
		struct spelling spelling = spell(pairer, side, field->id, value);

		if (field->id == FIELD_DSO) {
			account_for_object(pairer, shared, spelling, symbol, relinking);
			continue;
		}
		if ((int)i == pairer->symbol_field) {
			shared.object = object;
			spelling.rules |= rename ? RULE_BIT(rename->rule) : 0;
			if (relinking.rules & RULE_BIT(RULE_UNRESOLVED))
				spelling = (struct spelling){ spelling.name, NULL,
							      RULE_BIT(RULE_UNRESOLVED),
							      spelling.side };
		}
		ledger_note_spelling(&keys->ledger, shared, spelling);
	}
}

static uint32_t number_key(struct pairer *pairer, const char **values)
{
	struct key_set *keys = pairer->keys;
	size_t size = keys->layout.nr * sizeof(*values);
	uint32_t id = dict_intern(&pairer->tuples, (struct span){ (const char *)values, size });

	if (id == keys->keys.nr)
		array_add(&keys->keys)->values =
			memcpy(arena_alloc(&keys->storage, size), values, size);
	return id;
}

/* Gives the symbol its name on the baseline, if that is another. Returns why, or NULL. */
static const struct rename *undo_rename(struct pairer *pairer, size_t side, const char **values)
{
	array_for_each(rename, &pairer->options->renames) {
		if (rename->side != side ||
		    strcmp(rename->name, values[pairer->symbol_field]) != 0 ||
		    (rename->object && strcmp(rename->object, values[pairer->object_field]) != 0))
			continue;
		values[pairer->symbol_field] =
			dict_string(&pairer->keys->strings, span_of(rename->baseline_name));
		return rename;
	}
	return NULL;
}

static uint32_t pair_key(struct pairer *pairer, size_t side, uint32_t stored)
{
	const char *values[MOST_KEY_FIELDS] = { 0 };
	struct span key = stored_key(pairer, stored);

	rename_key(pairer, key, values);
	if (pairer->locations.nr) {
		const struct location *location = find_location(pairer, side, values);

		values[pairer->object_field] = location->object;
		if (location->symbol)
			values[pairer->symbol_field] = location->symbol;
	}

	const struct rename *rename = undo_rename(pairer, side, values);
	uint32_t id = number_key(pairer, values);

	note_former_names(pairer, id, key);
	if (pairer->options->keeps_ledger)
		account_for_key(pairer, side, key, id, rename);
	key_set_mark_origin(pairer->keys, id, store_origin(pairer->store, stored));
	return id;
}

/* Pids tell processes apart within a run, so they stay unless they differ between runs. */
static bool jit_pids_differ(const side_list *sides, int object_field)
{
	struct dict all = { 0 };
	uint32_t fewest = UINT32_MAX;

	array_for_each(side, sides) {
		array_for_each(run, &side->runs) {
			struct dict own = { 0 };

			array_for_each(key, &run->keys) {
				struct span object =
					hist_key_field(run_key(run, *key), (size_t)object_field);

				if (object_is_generated(object)) {
					dict_intern(&own, object);
					dict_intern(&all, object);
				}
			}
			fewest = MIN(fewest, dict_size(&own));
			dict_release(&own);
		}
	}
	bool differ = fewest < dict_size(&all);

	dict_release(&all);
	return differ;
}

static bool has_calls(const struct side *side)
{
	array_for_each(run, &side->runs)
		array_for_each(series, &run->series)
			if (!strcmp(series->metric.name, METRIC_DURATION))
				return true;
	return false;
}

static void pairer_release(struct pairer *pairer)
{
	for (size_t i = 0; i < MOST_KEY_FIELDS; i++) {
		dict_release(&pairer->renamings[i].seen);
		array_release(&pairer->renamings[i].renamed);
	}
	strbuf_release(&pairer->stable);
	strbuf_release(&pairer->aliased);
	likeness_release(&pairer->likeness);
	array_release(&pairer->locations);
	dict_release(&pairer->location_ids);
	free(pairer->history);
	dict_release(&pairer->tuples);
	dict_release(&pairer->former_ids);
	dict_forget(&pairer->keys->strings);
	give_back_memory();
}

void pair_keys(struct key_set *keys, key_map_list *maps, const side_list *sides,
	       const struct pairing_options *options, strlist *warnings)
{
	struct pairer pairer = {
		.keys = keys,
		.options = options,
		.store = sides_store(sides),
		.object_field = key_layout_find(&keys->layout, FIELD_DSO),
		.symbol_field = key_layout_function(&keys->layout),
		.is_trace = has_calls(&sides->at[0]),
	};

	list_keys(&pairer, maps, sides);
	if (!options->exact_names && sides->nr > 1 && has_loose_names(&pairer)) {
		for (size_t side = 0; side < sides->nr; side++)
			note_names(&pairer, side, &maps->at[side]);
		likeness_settle(&pairer.likeness, sides->nr, &keys->strings);
	}

	if (!options->exact_names && pairer.object_field >= 0) {
		pairer.drops_jit_pids = jit_pids_differ(sides, pairer.object_field);
		gather_locations(&pairer, maps, sides);
		if (options->keeps_ledger)
			pairer.history = must_calloc(pairer.locations.nr, sizeof(*pairer.history));
		relink(&pairer.locations, pairer.history, sides, keys, warnings);
	}
	for (size_t side = 0; side < sides->nr; side++)
		array_for_each(key, &maps->at[side])
			key->paired = pair_key(&pairer, side, key->stored);
	array_for_each(rename, &options->renames)
		strlist_addf(&keys->notes, "%s with %s", rename->baseline_name, rename->name);
	if (options->keeps_ledger)
		ledger_close(&keys->ledger);
	pairer_release(&pairer);
}

void rename_list_release(rename_list *renames)
{
	array_for_each(rename, renames) {
		free(rename->object);
		free(rename->name);
		free(rename->baseline_name);
	}
	array_release(renames);
}

void key_map_list_release(key_map_list *maps)
{
	array_for_each(map, maps)
		array_release(map);
	array_release(maps);
}
