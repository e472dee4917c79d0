/* The judging of one table for one pair of sides, shared by the rules for many runs and for few. */
#ifndef UTIL_VERDICT_TRIAL_H
#define UTIL_VERDICT_TRIAL_H

#include "util/compare/comparison.h"
#include "util/verdict/judgement.h"

/* It lives in the storage of its table. */
struct trial {
	struct trial *next; /* of the same table */
	struct table *table;
	struct side_pair pair;
	struct verdict_rules rules;
	bool of_nets;  /* net rows are judged apart, so that they change no entry's verdict */
	row_list rows; /* that share a correction; only while they are being judged */

	/* By id, for the rows that the table had then. One that was not tested has NULL. */
	struct judgement **by_row;
	size_t nr_rows;
	bool has_caveats;
};

/* The row's judgement, for the caller to change. It starts as untested. */
struct judgement *trial_judgement(struct trial *trial, const struct row *row);

/* The judgement of any row of the table, even a row that was made after the trial. */
struct judgement trial_result(const struct trial *trial, const struct row *row);

/*
 * Does the row have at least `min_share` of either side's total? A level metric has no total, so
 * all its rows count as large.
 */
bool trial_is_large(const struct trial *trial, const struct row *row);

/* Do they differ by this fraction of `before`? Anything differs from zero. */
bool differs_by(double before, double after, double fraction);

#endif
