/* Finds the shifts of a history. Documentation/reference/series.md has the rules and their error
 * rates. */
#ifndef UTIL_SERIES_SHIFTS_H
#define UTIL_SERIES_SHIFTS_H

#include "util/series/history.h"

/*
 * Fills the shifts of a history whose tracks are set, and judges each track's last point. Steps
 * come first, in order of size. If nothing shifts, the largest tracks are listed instead.
 */
void history_find_shifts(struct history *history, const struct verdict_rules *rules);

#endif
