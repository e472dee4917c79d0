#include "util/pair/relink.h"

#include "util/base/alloc.h"
#include "util/pair/census.h"
#include "util/pair/names.h"

#include <math.h>

/* An object with less of a side's samples is not worth a warning about its symbols. */
#define NOTABLE_SHARE 0.01
/* This many unresolved samples are worth one even in an object that has most of its symbols. */
#define MISLEADING_SHARE 0.1
#define MOST_NAMED_FILES 4

struct relinker {
	location_list *locations;
	struct relinking *history; /* may be NULL */
	const side_list *sides;
	struct key_set *keys;
	const char *unresolved;
};

static struct census count_locations(const struct relinker *relinker, bool by_symbol)
{
	struct census census = { .nr_sides = relinker->sides->nr };

	array_for_each(at, relinker->locations)
		census_of(&census, at->object, by_symbol ? at->symbol : NULL)[at->side].count++;
	return census;
}

/* Comes before the change itself. */
static void note_rule(struct relinker *relinker, const struct location *at, enum pair_rule rule)
{
	if (!relinker->history)
		return;
	struct relinking *relinking = &relinker->history[at - relinker->locations->at];

	relinking->rules |= RULE_BIT(rule);
	if (rule == RULE_MOVED)
		relinking->moved_from = at->object;
}

/*
 * Finds what `side` and the baseline each have alone, and groups it by `group`. Where a group has
 * one object on each side, the variant's takes the baseline's name. Returns how many did.
 */
static size_t pair_leftovers(struct relinker *relinker, size_t side, enum pair_rule rule,
			     const char *(*group)(struct relinker *, const struct location *))
{
	bool by_symbol = rule == RULE_MOVED;
	struct census present = count_locations(relinker, by_symbol);
	struct census groups = { .nr_sides = relinker->sides->nr };
	const char **group_of = must_calloc(relinker->locations->nr, sizeof(*group_of));
	size_t nr_paired = 0;

	for (size_t i = 0; i < relinker->locations->nr; i++) {
		const struct location *at = &relinker->locations->at[i];
		struct tally *sides =
			census_of(&present, at->object, by_symbol ? at->symbol : NULL);

		if ((at->side == 0 || at->side == side) && !(sides[0].count && sides[side].count))
			group_of[i] = group(relinker, at);
		if (group_of[i])
			tally_distinct(&census_of(&groups, group_of[i], NULL)[at->side],
				       at->object);
	}
	for (size_t i = 0; i < relinker->locations->nr; i++) {
		struct location *at = &relinker->locations->at[i];
		struct tally *sides = group_of[i] ? census_of(&groups, group_of[i], NULL) : NULL;

		if (!sides || at->side != side || sides[0].count != 1 || sides[side].count != 1)
			continue;
		if (sides[side].last && !by_symbol)
			strlist_addf(&relinker->keys->notes, "%s with %s", sides[0].last,
				     at->object);
		nr_paired += sides[side].last != NULL;
		sides[side].last = NULL;
		note_rule(relinker, at, rule);
		at->object = sides[0].last;
	}
	free(group_of);
	census_release(&present);
	census_release(&groups);
	return nr_paired;
}

static const char *stem_group(struct relinker *relinker, const struct location *at)
{
	struct strbuf stem = { 0 };

	object_stem(&stem, span_of(at->object));
	const char *group = dict_string(&relinker->keys->strings, strbuf_span(&stem));

	strbuf_release(&stem);
	return group;
}

static const struct object *find_object(const struct side *side, const char *name)
{
	array_for_each(run, &side->runs)
		array_for_each(object, &run->objects)
			if (span_is(object_name(span_of(object->path)), name))
				return object;
	return NULL;
}

static const char *executable_group(struct relinker *relinker, const struct location *at)
{
	const struct object *object = find_object(&relinker->sides->at[at->side], at->object);

	return object && object->is_main ? "the executable" : NULL;
}

static const char *symbol_group(struct relinker *relinker, const struct location *at)
{
	return at->symbol == relinker->unresolved ? NULL : at->symbol;
}

/*
 * `before` has the locations as they were before symbols moved. An object that gave or took most of
 * its cost in this way is no longer a whole that can be compared.
 */
static void note_migrations(struct relinker *relinker, const location_list *before, size_t side)
{
	struct census costs = { .nr_sides = 1 };
	const struct location *after = relinker->locations->at;

	for (size_t i = 0; i < before->nr; i++) {
		if (after[i].side != side)
			continue;
		census_of(&costs, before->at[i].object, NULL)->count += after[i].cost;
		census_of(&costs, NULL, after[i].object)->count += after[i].cost;
		census_of(&costs, before->at[i].object, after[i].object)->count += after[i].cost;
	}
	for (size_t i = 0; i < before->nr; i++) {
		struct migration migration = { after[i].object, before->at[i].object };

		if (migration.from == migration.to)
			continue;

		double to = census_of(&costs, migration.to, NULL)->count;
		double from = census_of(&costs, NULL, migration.from)->count;
		struct tally *moved = census_of(&costs, migration.to, migration.from);

		if (2 * moved->count > MIN(to, from))
			array_push(&relinker->keys->migrations, migration);
		moved->count = 0;
	}
	census_release(&costs);
}

static void pair_with_baseline(struct relinker *relinker, size_t side)
{
	struct strbuf note = { 0 };

	pair_leftovers(relinker, side, RULE_OBJECT_STEM, stem_group);
	pair_leftovers(relinker, side, RULE_EXECUTABLE, executable_group);

	location_list before = *relinker->locations;

	array_duplicate(&before);

	size_t nr_moved = pair_leftovers(relinker, side, RULE_MOVED, symbol_group);

	note_migrations(relinker, &before, side);
	array_release(&before);

	if (nr_moved) {
		number_format_count(&note, nr_moved, "symbol");
		strbuf_addstr(&note, " that moved to another object");
		array_push(&relinker->keys->notes, strbuf_detach(&note));
	}
}

/* By object, its samples under NULL and its unresolved ones under that symbol. All under NULLs. */
static struct census count_costs(const struct relinker *relinker)
{
	struct census census = { .nr_sides = relinker->sides->nr };

	array_for_each(at, relinker->locations) {
		census_of(&census, NULL, NULL)[at->side].count += at->cost;
		census_of(&census, at->object, NULL)[at->side].count += at->cost;
		if (at->symbol == relinker->unresolved)
			census_of(&census, at->object, at->symbol)[at->side].count += at->cost;
	}
	return census;
}

static double unresolved_share(const struct relinker *relinker, struct census *costs,
			       const char *object, size_t side)
{
	double all = census_of(costs, object, NULL)[side].count;

	return all > 0 ? census_of(costs, object, relinker->unresolved)[side].count / all : NAN;
}

static bool lacks_symbols(const struct relinker *relinker, struct census *costs, const char *object,
			  size_t side)
{
	return unresolved_share(relinker, costs, object, side) > 0.5;
}

/* A stripped object still names what it exports, so it shows only beside a side that names all. */
static bool is_stripped(const struct relinker *relinker, struct census *costs, const char *object,
			size_t side)
{
	double share = unresolved_share(relinker, costs, object, side);

	for (size_t other = 0; other < relinker->sides->nr && share >= MISLEADING_SHARE; other++)
		if (unresolved_share(relinker, costs, object, other) < MISLEADING_SHARE * share)
			return true;
	return false;
}

/* Otherwise every function of a stripped binary would look as if it had vanished. */
static void join_unresolved(struct relinker *relinker)
{
	struct census costs = count_costs(relinker), present = count_locations(relinker, true);

	array_for_each(at, relinker->locations) {
		bool blind = false, paired = true, hidden = false;

		for (size_t side = 0; side < relinker->sides->nr; side++) {
			bool stripped = is_stripped(relinker, &costs, at->object, side);
			bool absent = !census_of(&present, at->object, at->symbol)[side].count &&
				      census_of(&costs, at->object, NULL)[side].count > 0;

			if (stripped)
				dict_add(&relinker->keys->half_blind, span_of(at->object));
			blind |= lacks_symbols(relinker, &costs, at->object, side);
			paired &= !absent;
			hidden |= stripped && absent;
		}
		if ((hidden || (blind && !paired)) && at->symbol != relinker->unresolved) {
			note_rule(relinker, at, RULE_UNRESOLVED);
			at->symbol = relinker->unresolved;
		}
	}
	census_release(&costs);
	census_release(&present);
}

/* If the file was found but not trusted, its warning has the right advice already. */
static bool is_warned_of(const strlist *warnings, const struct object *object)
{
	char *quoted = must_asprintf("'%s'", object->path);
	bool found = false;

	array_for_each(warning, warnings)
		found |= strstr(*warning, quoted) != NULL;
	free(quoted);
	return found;
}

static void warn_of_missing_symbols(const struct relinker *relinker, size_t index,
				    strlist *warnings)
{
	const struct side *side = &relinker->sides->at[index];
	struct census costs = count_costs(relinker);
	double all = census_of(&costs, NULL, NULL)[index].count;
	struct strbuf files = { 0 };
	size_t nr_files = 0;

	array_for_each(at, relinker->locations) {
		if (at->side != index || at->symbol != relinker->unresolved ||
		    at->cost < all * (lacks_symbols(relinker, &costs, at->object, index)
					      ? NOTABLE_SHARE
					      : MISLEADING_SHARE))
			continue;
		const struct object *object = find_object(side, at->object);

		if (!object || is_warned_of(warnings, object) || ++nr_files > MOST_NAMED_FILES)
			continue;
		strbuf_add_item(&files, object->path);
		if (*object->build_id)
			strbuf_addf(&files, " (build-id %s)", object->build_id);
	}
	if (nr_files > MOST_NAMED_FILES)
		strbuf_addf(&files, " and %zu more", nr_files - MOST_NAMED_FILES);
	if (nr_files)
		strlist_addf(warnings,
			     "'%s' needs symbols for %s; install debug files, or see --symfs",
			     side->label, files.at);
	strbuf_release(&files);
	census_release(&costs);
}

void relink(location_list *locations, struct relinking *history, const side_list *sides,
	    struct key_set *keys, strlist *warnings)
{
	struct relinker relinker = {
		.locations = locations,
		.history = history,
		.sides = sides,
		.keys = keys,
		.unresolved = dict_string(&keys->strings, span_of(UNRESOLVED)),
	};

	/* First, while objects still have the names that their own side knows them by. */
	for (size_t side = 0; side < sides->nr; side++)
		warn_of_missing_symbols(&relinker, side, warnings);
	for (size_t side = 1; side < sides->nr; side++)
		pair_with_baseline(&relinker, side);
	join_unresolved(&relinker);
}
