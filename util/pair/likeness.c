#include "util/pair/likeness.h"

#include "util/base/alloc.h"
#include "util/pair/census.h"
#include "util/pair/loosen.h"

/* One step's attempt on all the names. */
struct attempt {
	struct likeness *likeness;
	const struct loosening *step;
	size_t nr_sides;
	bool *is_paired;		  /* by id: does every side have its name? */
	const char **forms;		  /* by id; NULL for a name that takes no part */
	struct census members, leftovers; /* by form */
};

void likeness_note(struct likeness *likeness, const char *name, size_t side)
{
	uint32_t id = dict_intern(&likeness->ids, BYTES_OF(name));

	if (id == likeness->names.nr)
		array_push(&likeness->names, (struct like_name){ name });
	if (likeness->names.at[id].next_side <= side)
		array_push(&likeness->sightings, (struct sighting){ id, (uint32_t)side });
	likeness->names.at[id].next_side = side + 1;
}

static void find_paired(const struct likeness *likeness, size_t nr_sides, bool *is_paired)
{
	struct census present = { .nr_sides = nr_sides };

	array_for_each(at, &likeness->sightings)
		census_of(&present, likeness->names.at[at->id].name, NULL)[at->side].count++;
	for (size_t id = 0; id < likeness->names.nr; id++) {
		const struct tally *sides = census_of(&present, likeness->names.at[id].name, NULL);

		is_paired[id] = true;
		for (size_t side = 0; side < nr_sides; side++)
			is_paired[id] &= sides[side].count > 0;
	}
	census_release(&present);
}

/* Is the step's dialect spoken on some sides, but not on all? */
static bool sides_differ_in_dialect(const struct attempt *attempt)
{
	const struct likeness *likeness = attempt->likeness;
	size_t nr_speaking = 0, next_side = 0;

	array_for_each(at, &likeness->sightings) {
		if (at->side >= next_side &&
		    attempt->step->is_dialect(likeness->names.at[at->id].name)) {
			nr_speaking++;
			next_side = at->side + 1;
		}
	}
	return nr_speaking && nr_speaking < attempt->nr_sides;
}

/* Returns whether the step changes any name that is left over. */
static bool find_forms(struct attempt *attempt, struct loosener *loosener, struct dict *strings)
{
	bool changes = false;

	for (size_t id = 0; id < attempt->likeness->names.nr; id++) {
		const char *name = attempt->likeness->names.at[id].name;

		attempt->forms[id] = NULL;
		if (attempt->is_paired[id] && attempt->step->reach != REACH_PAIRED_TOO)
			continue;

		struct span form = loosen(loosener, attempt->step, name);

		attempt->forms[id] = form.at == name ? name : dict_string(strings, form);
		changes |= !attempt->is_paired[id] && attempt->forms[id] != name;
	}
	return changes;
}

/* The name that all those of this form get, or NULL if they stay apart. */
static const char *common_name(struct attempt *attempt, const char *form)
{
	const struct tally *leftovers = census_of(&attempt->leftovers, form, NULL);
	const struct tally *members = census_of(&attempt->members, form, NULL);
	const char *first = NULL, *leftover = NULL;
	bool is_unique = true, has_partner = false;

	for (size_t side = 0; side < attempt->nr_sides; side++) {
		is_unique &= members[side].count <= 1;
		has_partner |= leftover && leftovers[side].last && leftovers[side].last != leftover;
		leftover = leftover ? leftover : leftovers[side].last;
		first = first ? first : members[side].last;
	}
	if (!has_partner)
		return NULL;
	return is_unique ? first : attempt->step->reach == REACH_UNIQUE ? NULL : form;
}

/* Returns whether any name changed. */
static bool join_forms(struct attempt *attempt)
{
	struct likeness *likeness = attempt->likeness;
	bool has_renamed = false;

	attempt->members = attempt->leftovers = (struct census){ .nr_sides = attempt->nr_sides };
	array_for_each(at, &likeness->sightings) {
		const char *form = attempt->forms[at->id], *name = likeness->names.at[at->id].name;

		if (form)
			tally_distinct(&census_of(&attempt->members, form, NULL)[at->side], name);
		if (form && !attempt->is_paired[at->id])
			tally_distinct(&census_of(&attempt->leftovers, form, NULL)[at->side], name);
	}
	for (size_t id = 0; id < likeness->names.nr; id++) {
		struct like_name *like = &likeness->names.at[id];
		const char *name =
			attempt->forms[id] ? common_name(attempt, attempt->forms[id]) : NULL;

		if (name && name != like->name) {
			like->name = name;
			like->rules |= RULE_BIT(attempt->step->rule);
			has_renamed = true;
		}
	}
	census_release(&attempt->members);
	census_release(&attempt->leftovers);
	return has_renamed;
}

void likeness_settle(struct likeness *likeness, size_t nr_sides, struct dict *strings)
{
	if (likeness->sightings.nr == likeness->names.nr * nr_sides)
		return;

	struct loosener loosener = { 0 };
	struct attempt attempt = {
		.likeness = likeness,
		.nr_sides = nr_sides,
		.is_paired = must_calloc(likeness->names.nr, sizeof(*attempt.is_paired)),
		.forms = must_calloc(likeness->names.nr, sizeof(*attempt.forms)),
	};

	find_paired(likeness, nr_sides, attempt.is_paired);
	for (attempt.step = loosenings; attempt.step->edits; attempt.step++) {
		if ((attempt.step->is_dialect && !sides_differ_in_dialect(&attempt)) ||
		    !find_forms(&attempt, &loosener, strings) || !join_forms(&attempt))
			continue;
		likeness->has_renamed = true;
		find_paired(likeness, nr_sides, attempt.is_paired);
	}
	free(attempt.is_paired);
	free(attempt.forms);
	loosener_release(&loosener);
}

struct like_name likeness_find(const struct likeness *likeness, const char *name)
{
	uint32_t id = likeness->has_renamed ? dict_find(&likeness->ids, BYTES_OF(name)) : NO_ID;

	return id == NO_ID ? (struct like_name){ name } : likeness->names.at[id];
}

void likeness_release(struct likeness *likeness)
{
	dict_release(&likeness->ids);
	array_release(&likeness->names);
	array_release(&likeness->sightings);
}
