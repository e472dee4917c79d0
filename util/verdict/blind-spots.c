#include "util/verdict/blind-spots.h"

#include "util/pair/names.h"

#include <math.h>

/* One side's [unresolved] holds functions that the other has by name. */
static bool lacks_symbols(const struct trial *trial, const struct row *row)
{
	const struct key_set *keys = trial->table->keys;
	int object = key_layout_find(&keys->layout, FIELD_DSO);
	int symbol = key_layout_function(&keys->layout);
	struct side_pair pair = trial->pair;

	if (object < 0 || symbol < 0 ||
	    dict_find(&keys->half_blind, span_of(row->key[object])) == NO_ID)
		return false;
	return !strcmp(row->key[symbol], UNRESOLVED) || !row_measure(row, pair.base, pair.scope) ||
	       !row_measure(row, pair.variant, pair.scope);
}

/* With its lost stacks given back, most of the change would go. */
static bool is_lost_caller(const struct judgement *judgement, double lost)
{
	double change = judgement->after - judgement->before;

	return change * lost < 0 && 2 * fabs(lost) > fabs(change);
}

void discount_blind_spots(struct trial *trial)
{
	const struct table *table = trial->table;
	double *lost = table->calls && trial->pair.scope == SCOPE_INCLUSIVE
			       ? call_tree_lost_callers(table, trial->pair)
			       : NULL;

	array_for_each(row, &trial->rows) {
		if (!verdict_is_significant(trial_result(trial, *row).verdict))
			continue;

		struct judgement *judgement = trial_judgement(trial, *row);

		if (lacks_symbols(trial, *row))
			judgement->caveat = CAVEAT_SYMBOLS;
		else if (lost && is_lost_caller(judgement, lost[(*row)->key_id]))
			judgement->caveat = CAVEAT_TRUNCATED;
		else
			continue;
		judgement->verdict = VERDICT_SUSPECT;
	}
	free(lost);
}
