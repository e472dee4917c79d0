/* How unevenly the ranks of a run share each row's cost. */
#ifndef UTIL_COMPARE_IMBALANCE_H
#define UTIL_COMPARE_IMBALANCE_H

#include "util/compare/comparison.h"

struct imbalance {
	number factor;	   /* the most that a rank has, over the mean of the side's ranks */
	const char *rank;  /* the lowest of those that have the most */
	const char *words; /* "(rank 5)" */
};

/*
 * `by_rank` has the same sides and the same key, followed by FIELD_RANK unless that is in the key
 * already. Rows that differ only in rank then have one imbalance. Records without a rank take no
 * part, and a rank that lacks a row has 0 of it.
 */
void find_imbalances(struct comparison *comparison, const struct comparison *by_rank);

/* Of an entry or the total. NULL if it was not found, or the side has fewer than two ranks. */
const struct imbalance *row_imbalance(const struct row *row, size_t side, enum scope scope);

#endif
