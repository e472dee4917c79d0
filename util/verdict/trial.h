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
	bool of_nets;  /* which are judged apart, so that they change no entry's verdict */
	row_list rows; /* that share a correction; only while they are being judged */

	/* By id, for the rows that the table had then. One that was not tested has NULL. */
	struct judgement **by_row;
	size_t nr_rows;
	bool has_caveats;
};

/* For the caller to change. It starts as untested. */
struct judgement *trial_judgement(struct trial *trial, const struct row *row);

/* Any row of the table, also one that was made later. */
struct judgement trial_result(const struct trial *trial, const struct row *row);

/* Has it the least share of either side's total? A level metric has no total, so yes. */
bool trial_is_large(const struct trial *trial, const struct row *row);

/* Do they differ by this fraction of `before`? Anything differs from zero. */
bool differs_by(double before, double after, double fraction);

#endif
