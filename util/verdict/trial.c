#include "util/verdict/trial.h"

#include <math.h>

struct judgement *trial_judgement(struct trial *trial, const struct row *row)
{
	struct judgement **judgement = &trial->by_row[row->id];

	if (!*judgement) {
		*judgement = arena_alloc(&trial->table->storage, sizeof(**judgement));
		**judgement = UNTESTED;
	}
	return *judgement;
}

struct judgement trial_result(const struct trial *trial, const struct row *row)
{
	return row->id < trial->nr_rows && trial->by_row[row->id] ? *trial->by_row[row->id]
								  : UNTESTED;
}

bool differs_by(double before, double after, double fraction)
{
	/* The margin lets 100 and 105 differ by 5%, whatever the rounding. */
	return before != after && fabs(after - before) >= fraction * fabs(before) * (1 - 1e-12);
}

bool trial_is_large(const struct trial *trial, const struct row *row)
{
	const size_t sides[] = { trial->pair.base, trial->pair.variant };

	for (size_t i = 0; i < ARRAY_SIZE(sides); i++) {
		number value = row_value(row, sides[i], trial->pair.scope);

		if (row_measure(row, sides[i], trial->pair.scope) &&
		    (trial->table->metric.kind == METRIC_LEVEL ||
		     value >= (1 - 1e-12) * trial->rules.min_share *
				      row_value(trial->table->total, sides[i], SCOPE_SELF)))
			return true;
	}
	return false;
}
