/* How unevenly the ranks of a run share each row's cost. */
#ifndef UTIL_COMPARE_IMBALANCE_H
#define UTIL_COMPARE_IMBALANCE_H

#include "util/compare/comparison.h"

struct imbalance {
	number factor;	   /* the largest cost of any rank, divided by the mean over the ranks */
	const char *rank;  /* the lowest rank that has the largest cost */
	const char *words; /* "(rank 5)" */
};

/*
 * `by_rank` compares the same sides by the same key, with FIELD_RANK added at the end unless the
 * key has it already. Rows that differ only in rank share one imbalance. Records without a rank are
 * ignored, and a rank that lacks a row counts as 0 for it.
 */
void find_imbalances(struct comparison *comparison, const struct comparison *by_rank);

/*
 * The imbalance of an entry or the total. NULL if none was worked out, or if the side has fewer
 * than two ranks.
 */
const struct imbalance *row_imbalance(const struct row *row, size_t side, enum scope scope);

#endif
