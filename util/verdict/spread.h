/* A few runs can agree by luck. Many sides together tell how far a row's runs really spread. */
#ifndef UTIL_VERDICT_SPREAD_H
#define UTIL_VERDICT_SPREAD_H

#include "util/compare/comparison.h"

/*
 * The standard error of the pair's change, as a fraction. It assumes that the runs spread as much
 * as those of the table's median side, so one wild side hides nothing. 0 if no side has a spread.
 */
double typical_error(const struct row *row, struct side_pair pair);

#endif
