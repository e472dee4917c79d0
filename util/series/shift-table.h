/* Makes an ordinary table of a history's shifts, and words its answer. */
#ifndef UTIL_SERIES_SHIFT_TABLE_H
#define UTIL_SERIES_SHIFT_TABLE_H

#include "util/series/history.h"

/* The comparison's sides are before and after. `keys` are those of the chronology. */
void comparison_add_history(struct comparison *comparison, struct key_set *keys,
			    const struct history *history);

#endif
