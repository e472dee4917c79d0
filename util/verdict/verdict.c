#include "util/verdict/verdict.h"

#include "util/base/alloc.h"
#include "util/compare/comparison.h"
#include "util/stats/inference.h"
#include "util/verdict/trial.h"

#include <math.h>

#define INTERVAL_ALPHA 0.05
#define NORMAL_CRITICAL 1.959963984540054

static const struct judgement untested = { .p = NAN, .error = NAN };

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = {
		[VERDICT_UNTESTED] = "untested", [VERDICT_NOISE] = "noise",
		[VERDICT_BETTER] = "better",	 [VERDICT_SUSPECT] = "suspect",
		[VERDICT_CHANGED] = "changed",	 [VERDICT_WORSE] = "worse",
	};

	return names[verdict];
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

/* A level metric has a row only in the runs that measured it. */
static size_t nr_runs_of(const struct row *row, size_t side)
{
	if (row->table->metric.kind == METRIC_LEVEL)
		return row_pooled(row, side, SCOPE_SELF)->count;
	return row->table->sides[side].nr_runs;
}

static bool has_runs(const struct row *row, struct side_pair pair, size_t least)
{
	return nr_runs_of(row, pair.base) >= least && nr_runs_of(row, pair.variant) >= least;
}

static void judge(struct trial *trial)
{
	const struct table *table = trial->table;
	size_t nr_runs = MIN(table->sides[trial->pair.base].nr_runs,
			     table->sides[trial->pair.variant].nr_runs);
	row_list rows = { 0 };

	while (trial->by_row.nr < table->all_rows.nr)
		array_push(&trial->by_row, untested);
	if (nr_runs >= RUNS_FOR_A_VERDICT) {
		array_for_each(row, &table->entries)
			if (has_runs(*row, trial->pair, RUNS_FOR_A_VERDICT) &&
			    trial_is_large(trial, *row))
				array_push(&rows, *row);
		judge_by_runs(trial, &rows);
		judge_total_by_runs(trial);
	} else if (nr_runs && table->metric.records == RECORD_SAMPLE) {
		judge_by_samples(trial);
	} else if (nr_runs && table->metric.records == RECORD_CALL) {
		judge_by_calls(trial);
	}
	array_release(&rows);
}

static const struct trial *trial_for(struct table *table, struct side_pair pair)
{
	struct trial *trial = table->trials;

	while (trial && (trial->pair.base != pair.base || trial->pair.variant != pair.variant ||
			 trial->pair.scope != pair.scope))
		trial = trial->next;
	if (trial)
		return trial;
	trial = must_calloc(1, sizeof(*trial));
	*trial = (struct trial){ table->trials, table, pair, table->comparison->rules };
	judge(trial);
	return table->trials = trial;
}

struct judgement row_judgement(const struct row *row, struct side_pair pair)
{
	if (row->table->tree)
		return untested;
	const struct trial *trial = trial_for(row->table, pair);

	return row->id < trial->by_row.nr ? trial->by_row.at[row->id] : untested;
}

double judgement_margin(const struct judgement *judgement)
{
	if (isnan(judgement->error))
		return NAN;
	return judgement->error * (isinf(judgement->df)
					   ? NORMAL_CRITICAL
					   : student_t_critical(INTERVAL_ALPHA, judgement->df));
}

double row_mann_whitney_p(const struct row *row, struct side_pair pair)
{
	run_values before = row_runs(row, pair.base, pair.scope),
		   after = row_runs(row, pair.variant, pair.scope);
	double p = before.nr > 1 && after.nr > 1
			   ? mann_whitney_p(before.at, before.nr, after.at, after.nr)
			   : NAN;

	array_release(&before);
	array_release(&after);
	return p;
}

void trial_free(struct trial *trial)
{
	while (trial) {
		struct trial *next = trial->next;

		array_release(&trial->by_row);
		free(trial);
		trial = next;
	}
}
