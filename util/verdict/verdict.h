/*
 * Says whether a row's change is real. Verdicts are a property of a table and a pair of its sides:
 * no view changes them. Documentation/reference/verdicts.md gives the rules and their measured
 * error rates.
 */
#ifndef UTIL_VERDICT_VERDICT_H
#define UTIL_VERDICT_VERDICT_H

#include "util/compare/comparison.h"
#include "util/verdict/judgement.h"

/* For an entry, a net row or a total; others are untested. The first call judges the whole table.
 */
struct judgement row_judgement(const struct row *row, struct side_pair pair);

/* If not, there is no need to ask each row. */
bool table_may_have_caveats(struct table *table, struct side_pair pair);

/*
 * The verdict where `pair` is one of `nr_variants` that are all looked at. A change that does not
 * pass again with alpha divided among them (Bonferroni's correction) is noise, and so is one that
 * reaches the least change only by the luck of being one of many.
 */
enum verdict row_verdict_among(const struct row *row, struct side_pair pair, size_t nr_variants);

/* As row_is_unclear(), which a change that the correction took away is too. */
bool row_is_unclear_among(const struct row *row, struct side_pair pair, size_t nr_variants);

/* Did a test neither pass it nor rule out a change that matters? */
bool row_is_unclear(const struct row *row, struct side_pair pair);

/* The smallest change, in percent, that these runs would have found four times in five; or NAN. */
double row_resolution(const struct row *row, struct side_pair pair);

/* For an unclear row, about how many runs a side would settle it; 0 if that is beyond reason. */
size_t row_runs_to_settle(const struct row *row, struct side_pair pair);

/* Over the runs, of which each side needs two; otherwise NAN. */
double row_mann_whitney_p(const struct row *row, struct side_pair pair);

#endif
