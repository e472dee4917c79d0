#include "util/pair/ledger.h"

#include "util/base/compiler.h"

struct ledger_row {
	struct span first_key;
	size_t last_side, nr_sides;
	bool keys_differ;
};

void ledger_note_spelling(struct ledger *ledger, struct shared_name shared,
			  struct spelling spelling)
{
	uint32_t id = dict_intern(&ledger->match_ids, BYTES_OF(shared));
	uintptr_t identity[] = { id, spelling.side, (uintptr_t)spelling.name };

	if (id == ledger->matches.nr)
		array_add(&ledger->matches)->shared = shared;
	struct name_match *match = &ledger->matches.at[id];

	match->rules |= spelling.rules;
	if (dict_add(&ledger->spellings_seen, BYTES_OF(identity)))
		array_push(&match->spellings, spelling);
}

void ledger_note_row(struct ledger *ledger, uint32_t id, size_t side, struct span key)
{
	array_extend(&ledger->rows, id + 1);
	struct ledger_row *row = &ledger->rows.at[id];

	if (!row->nr_sides)
		row->first_key = key;
	row->nr_sides += !row->nr_sides || row->last_side != side;
	row->last_side = side;
	row->keys_differ |= !span_equal(key, row->first_key);
}

static int compare_numbers(size_t a, size_t b)
{
	return (a > b) - (a < b);
}

static int by_name_and_side(const void *first, const void *second, void *context)
{
	const struct spelling *a = first, *b = second;

	(void)context;
	return a->name != b->name ? strcmp(a->name, b->name) : compare_numbers(a->side, b->side);
}

static int compare_names(const char *a, const char *b)
{
	return strcmp(a ? a : "", b ? b : "");
}

static int compare_spellings(const struct name_match *a, const struct name_match *b)
{
	for (size_t i = 0; i < a->spellings.nr && i < b->spellings.nr; i++) {
		int order = by_name_and_side(&a->spellings.at[i], &b->spellings.at[i], NULL);

		if (order)
			return order;
	}
	return compare_numbers(a->spellings.nr, b->spellings.nr);
}

bool name_matches_are_one_move(const struct name_match *a, const struct name_match *b)
{
	return a->shared.symbol && b->shared.symbol && a->shared.name == b->shared.name &&
	       !compare_spellings(a, b);
}

static int by_rules_and_name(const void *first, const void *second, void *context)
{
	const struct name_match *a = first, *b = second;
	const int orders[] = {
		compare_numbers(main_rule(a->rules), main_rule(b->rules)),
		compare_numbers(a->rules, b->rules),
		compare_names(a->shared.object, b->shared.object),
		compare_names(a->shared.name, b->shared.name),
		compare_spellings(a, b),
		compare_names(a->shared.symbol, b->shared.symbol),
	};

	(void)context;
	for (size_t i = 0; i < ARRAY_SIZE(orders); i++)
		if (orders[i])
			return orders[i];
	return strcmp(a->shared.field, b->shared.field);
}

/* A rule that changes a name in the same way everywhere has paired nothing. */
static bool needed_a_rule(const struct name_match *match)
{
	array_for_each(spelling, &match->spellings)
		if (spelling->name != match->spellings.at[0].name)
			return match->rules != 0;
	return false;
}

static void release_private_parts(struct ledger *ledger)
{
	dict_release(&ledger->match_ids);
	dict_release(&ledger->spellings_seen);
	array_release(&ledger->rows);
}

void ledger_close(struct ledger *ledger)
{
	size_t nr_kept = 0;

	array_for_each(row, &ledger->rows) {
		if (row->nr_sides < 2)
			ledger->nr_lone_rows++;
		else if (row->keys_differ)
			ledger->nr_rows_by_rule++;
		else
			ledger->nr_equal_rows++;
	}
	array_for_each(match, &ledger->matches) {
		if (needed_a_rule(match)) {
			array_sort(&match->spellings, by_name_and_side, NULL);
			ledger->matches.at[nr_kept++] = *match;
		} else {
			array_release(&match->spellings);
		}
	}
	ledger->matches.nr = nr_kept;
	array_sort(&ledger->matches, by_rules_and_name, NULL);
	release_private_parts(ledger);
	ledger->is_kept = true;
}

void ledger_release(struct ledger *ledger)
{
	array_for_each(match, &ledger->matches)
		array_release(&match->spellings);
	array_release(&ledger->matches);
	release_private_parts(ledger);
}
