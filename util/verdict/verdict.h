/*
 * Says whether a row's change is real. Verdicts are a property of a table and a pair of its sides:
 * no view changes them. Documentation/reference/verdicts.md gives the rules and their measured
 * error rates.
 */
#ifndef UTIL_VERDICT_VERDICT_H
#define UTIL_VERDICT_VERDICT_H

#include "util/compare/comparison.h"
#include "util/verdict/judgement.h"

/*
 * The judgement of an entry, a net row or a total. Other rows are untested. The first call judges
 * the whole table.
 */
struct judgement row_judgement(const struct row *row, struct side_pair pair);

/* Is its change noise, or is it an entry that is too small to be tested? */
bool row_is_unremarkable(const struct row *row, struct side_pair pair);

/* False if no row of the table has a caveat, which saves asking each row. */
bool table_may_have_caveats(struct table *table, struct side_pair pair);

/*
 * The row's verdict, corrected for looking at `nr_variants` variants, of which `pair` is one. A
 * change becomes noise unless it still passes with alpha divided among the variants (Bonferroni's
 * correction). It also becomes noise if it reaches the least change only by the luck of being one
 * of many.
 */
enum verdict row_verdict_among(const struct row *row, struct side_pair pair, size_t nr_variants);

/* As row_is_unclear(), but also true if the correction for `nr_variants` took the change away. */
bool row_is_unclear_among(const struct row *row, struct side_pair pair, size_t nr_variants);

/* Was the row tested without either showing a change or ruling out one that matters? */
bool row_is_unclear(const struct row *row, struct side_pair pair);

/* The smallest change, in percent, that these runs would have found four times in five; or NAN. */
double row_resolution(const struct row *row, struct side_pair pair);

/* For an unclear row, about how many runs a side would settle it; 0 if that is beyond reason. */
size_t row_runs_to_settle(const struct row *row, struct side_pair pair);

/*
 * The p-value of Mann-Whitney's U test over the runs. NAN unless each side has at least two runs.
 */
double row_mann_whitney_p(const struct row *row, struct side_pair pair);

#endif
