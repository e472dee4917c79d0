#include "util/cause/families.h"

#include "util/cause/families/evidence.h"
#include "util/compare/nets.h"

static uint32_t key_of(const struct function *function)
{
	return function->rows.at[0]->key_id;
}

static struct family *family_of(const struct comparison *comparison,
				const struct function *function)
{
	array_for_each(family, &comparison->families)
		array_for_each(key, &family->keys)
			if (*key == key_of(function))
				return family;
	return NULL;
}

/*
 * Makes them a family, which the first one names. If `may_join`, they join the family that one of
 * them has already. Two families never become one, lest they grow without end.
 */
static void unite(struct comparison *comparison, const function_list *functions, const char *label,
		  const char *evidence, bool may_join)
{
	struct family *family = NULL;

	array_for_each(function, functions) {
		struct family *own = family_of(comparison, *function);

		if (own && (!may_join || (family && family != own)))
			return;
		family = own ? own : family;
	}
	if (!family) {
		family = array_add(&comparison->families);
		*family = (struct family){ .label = label, .evidence = evidence };
	} else if (family->label != label) {
		family->label = "regrouped";
		family->evidence = "code moved among these functions in several ways";
	}
	array_for_each(function, functions)
		if (!family_of(comparison, *function))
			array_push(&family->keys, key_of(*function));
}

static void place(struct comparison *comparison, struct lineup *lineup, struct function *function,
		  int side)
{
	static const char *const with_hosts[] = { "with inlined", "with outlined" };
	static const char *const with_pieces[] = { "split", "merged" };
	function_list members = { 0 };
	const char *evidence = find_hosts(lineup, function, side, &members);

	array_push(&members, function);
	if (evidence)
		unite(comparison, &members, with_hosts[side], evidence, true);
	else if ((evidence = find_pieces(lineup, function, side, &members)))
		unite(comparison, &members, with_pieces[side], evidence, false);
	array_release(&members);
}

void find_families(struct comparison *comparison)
{
	struct lineup lineup;

	if (comparison->sides.nr != 2)
		return;
	lineup_init(&lineup, comparison, 1);
	for (int side = 0; side < 2 && lineup.has_a_row_each; side++)
		array_for_each(function, &lineup.lone[side])
			if (function_is_notable(&lineup, *function, side) &&
			    !family_of(comparison, *function))
				place(comparison, &lineup, *function, side);
	lineup_release(&lineup);
	comparison_add_nets(comparison);
}
