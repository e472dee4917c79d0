/* The judging of one table for one pair of sides, shared by the rules for many runs and for few. */
#ifndef UTIL_VERDICT_TRIAL_H
#define UTIL_VERDICT_TRIAL_H

#include "util/verdict/verdict.h"

struct trial {
	struct trial *next; /* of the same table */
	const struct table *table;
	struct side_pair pair;
	struct verdict_rules rules;
	ARRAY(struct judgement) by_row; /* by row id */
};

static inline struct judgement *trial_judgement(struct trial *trial, const struct row *row)
{
	return &trial->by_row.at[row->id];
}

/* Has it the least share of either side's total? A level metric has no total, so yes. */
bool trial_is_large(const struct trial *trial, const struct row *row);

/* Do they differ by this fraction of `before`? Anything differs from zero. */
bool differs_by(double before, double after, double fraction);

/* `rows` each have RUNS_FOR_A_VERDICT runs on both sides. */
void judge_by_runs(struct trial *trial, const row_list *rows);
void judge_total_by_runs(struct trial *trial);

/* For a table with fewer runs. */
void judge_by_samples(struct trial *trial);
void judge_by_calls(struct trial *trial);

#endif
