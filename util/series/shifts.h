/* Finds the shifts of a history. Documentation/reference/series.md has the rules and their error
 * rates. */
#ifndef UTIL_SERIES_SHIFTS_H
#define UTIL_SERIES_SHIFTS_H

#include "util/series/history.h"

/*
 * Fills the shifts of a history that has its tracks, and judges each track's last point. Steps come
 * first, the largest leading. If nothing shifts, the largest tracks stand in.
 */
void history_find_shifts(struct history *history, const struct verdict_rules *rules);

#endif
