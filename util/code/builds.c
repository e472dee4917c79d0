#include "util/code/routine.h"
#include "util/pair/names.h"

typedef ARRAY(const struct object *) object_list;

/* Adds what two objects must have in common to pair, or nothing if this one does not take part. */
typedef void trait_fn(struct strbuf *out, const struct object *object);

static void add_name(struct strbuf *out, const struct object *object)
{
	strbuf_add(out, object_name(span_of(object->path)));
}

static void add_path(struct strbuf *out, const struct object *object)
{
	strbuf_addstr(out, object->path);
}

static void add_stem(struct strbuf *out, const struct object *object)
{
	object_stem(out, object_name(span_of(object->path)));
}

static void add_role(struct strbuf *out, const struct object *object)
{
	strbuf_addstr(out, object->is_main ? "main" : "");
}

static object_list find_unpaired(const struct builds *builds, int index, const struct side *side)
{
	object_list objects = { 0 };
	struct dict seen = { 0 };

	array_for_each(run, &side->runs) {
		array_for_each(object, &run->objects) {
			uintptr_t key = (uintptr_t)object->binary;

			if (object->binary && dict_add(&seen, BYTES_OF(key)) &&
			    !builds_find(builds, index, object->binary))
				array_push(&objects, object);
		}
	}
	dict_release(&seen);
	return objects;
}

struct group {
	size_t counts[2];
	struct binary *binaries[2];
};

/* Pairs those that are alone on their sides in having a trait. */
static void pair_by(struct builds *builds, const struct side *const *sides, trait_fn *add_trait)
{
	ARRAY(struct group) groups = { 0 };
	struct dict traits = { 0 };
	struct strbuf trait = { 0 };

	for (int side = 0; side < 2; side++) {
		object_list objects = find_unpaired(builds, side, sides[side]);

		array_for_each(object, &objects) {
			strbuf_reset(&trait);
			add_trait(&trait, *object);
			if (!trait.len)
				continue;
			uint32_t id = dict_intern(&traits, strbuf_span(&trait));

			array_extend(&groups, (size_t)id + 1);
			groups.at[id].counts[side]++;
			groups.at[id].binaries[side] = (*object)->binary;
		}
		array_release(&objects);
	}
	array_for_each(group, &groups)
		if (group->counts[0] == 1 && group->counts[1] == 1)
			array_push(&builds->pairs,
				   build_pair_new(group->binaries[0], group->binaries[1]));
	array_release(&groups);
	dict_release(&traits);
	strbuf_release(&trait);
}

void builds_pair(struct builds *builds, const struct side *old, const struct side *new)
{
	static trait_fn *const traits[] = { add_name, add_path, add_stem, add_role };
	const struct side *sides[] = { old, new };

	for (size_t i = 0; i < ARRAY_SIZE(traits); i++)
		pair_by(builds, sides, traits[i]);
}

struct build_pair *builds_find(const struct builds *builds, int side, const struct binary *binary)
{
	array_for_each(pair, &builds->pairs)
		if (build_pair_binary(*pair, side) == binary)
			return *pair;
	return NULL;
}

void builds_release(struct builds *builds)
{
	array_for_each(pair, &builds->pairs)
		build_pair_free(*pair);
	array_release(&builds->pairs);
}
