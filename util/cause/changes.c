#include "util/cause/changes.h"

#include "util/base/alloc.h"
#include "util/code/routine.h"
#include "util/pair/names.h"

/* What the builds of two sides hold under the names of one key. */
struct finds {
	bool is_same, is_changed, is_unknown;
	struct lone_routine {
		struct build_pair *pair;
		const struct routine *routine;
	} lone[2]; /* one that only this side has */
};

struct search {
	const struct key_set *keys;
	struct builds builds;
	struct dict objects; /* by the names that either side knows them by */
	ARRAY(struct build_pair *) by_object;
	struct strbuf name;
};

static void name_objects(struct search *search, int index, const struct side *side)
{
	array_for_each(run, &side->runs) {
		array_for_each(object, &run->objects) {
			if (dict_add(&search->objects, object_name(span_of(object->path))))
				array_push(&search->by_object,
					   builds_find(&search->builds, index, object->binary));
		}
	}
}

static void look_in(struct build_pair *pair, const char *name, struct finds *finds)
{
	const struct routine_pair *found = pair ? build_pair_named(pair, name) : NULL;

	if (!found)
		return;
	int side = found->change == CODE_NEW;

	finds->is_same |= found->change == CODE_SAME;
	finds->is_changed |= found->change == CODE_CHANGED;
	finds->is_unknown |= found->change == CODE_UNKNOWN;
	if (found->change == CODE_NEW || found->change == CODE_GONE)
		finds->lone[side] = (struct lone_routine){ pair, found->sides[side] };
}

/* Without an object in the key, the row has the namesakes of all objects. */
static void look_up(struct search *search, const char *object, const char *symbol,
		    struct finds *finds)
{
	uint32_t id = object ? dict_find(&search->objects, span_of(object)) : NO_ID;

	strbuf_reset(&search->name);
	symbol_stable_name(&search->name, span_of(symbol));
	if (id != NO_ID)
		look_in(search->by_object.at[id], strbuf_str(&search->name), finds);
	else if (!object)
		array_for_each(pair, &search->builds.pairs)
			look_in(*pair, strbuf_str(&search->name), finds);
}

static enum code_change conclude(const struct finds *finds)
{
	const struct lone_routine *old = &finds->lone[0], *new = &finds->lone[1];

	if (finds->is_changed)
		return CODE_CHANGED;
	if (finds->is_unknown)
		return CODE_UNKNOWN;
	/* It was renamed, or moved to another object. */
	if (old->pair && new->pair)
		return routines_compare(old->pair, old->routine, new->pair, new->routine);
	if (finds->is_same)
		return old->pair || new->pair ? CODE_CHANGED : CODE_SAME;
	if (old->pair)
		return CODE_GONE;
	return new->pair ? CODE_NEW : CODE_UNKNOWN;
}

static void compare_keys(struct search *search, unsigned char *changes)
{
	const struct key_set *keys = search->keys;
	int symbol = key_layout_find(&keys->layout, FIELD_SYMBOL);
	int object = key_layout_find(&keys->layout, FIELD_DSO);
	struct finds *finds = must_calloc(keys->keys.nr, sizeof(*finds));

	for (size_t id = 0; id < keys->keys.nr; id++) {
		const char *const *values = keys->keys.at[id].values;

		look_up(search, object < 0 ? NULL : values[object], values[symbol], &finds[id]);
	}
	/* A former name is of any field, so it is tried both as an object and as a symbol. */
	array_for_each(former, &keys->former_names) {
		const char *const *values = keys->keys.at[former->key].values;
		struct finds *own = &finds[former->key];

		if (!strcmp(values[symbol], UNRESOLVED))
			continue;
		look_up(search, object < 0 ? NULL : values[object], former->name, own);
		if (object >= 0)
			look_up(search, former->name, values[symbol], own);
	}
	for (size_t id = 0; id < keys->keys.nr; id++)
		changes[id] = (unsigned char)conclude(&finds[id]);
	free(finds);
}

static void compare_sides(struct comparison *comparison, const side_list *sides, size_t base,
			  size_t variant)
{
	struct search search = { .keys = &comparison->keys };
	struct error err;

	builds_pair(&search.builds, &sides->at[base], &sides->at[variant]);
	if (search.builds.pairs.nr) {
		if (listing_check(&err) < 0)
			strlist_add_once(&comparison->warnings, span_of(err.message));
		name_objects(&search, 0, &sides->at[base]);
		name_objects(&search, 1, &sides->at[variant]);
		compare_keys(&search, key_set_add_changes(&comparison->keys, base, variant));
	}
	builds_release(&search.builds);
	dict_release(&search.objects);
	array_release(&search.by_object);
	strbuf_release(&search.name);
}

void find_changes(struct comparison *comparison)
{
	const side_list *sides = &comparison->sides;
	/* The browser can make any side the baseline, but a split may have thousands. */
	const size_t most_baselines = 8;

	if (key_layout_find(&comparison->keys.layout, FIELD_SYMBOL) < 0)
		return;
	for (size_t base = 0; base < MIN(sides->nr, most_baselines); base++)
		for (size_t variant = base + 1; variant < sides->nr; variant++)
			compare_sides(comparison, sides, base, variant);
}
