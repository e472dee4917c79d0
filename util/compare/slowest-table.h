/* The table whose rows are the slowest single calls of each side. */
#ifndef UTIL_COMPARE_SLOWEST_TABLE_H
#define UTIL_COMPARE_SLOWEST_TABLE_H

#include "util/compare/comparison.h"

#define METRIC_SLOWEST "slowest"

struct slowest_choice {
	size_t nr; /* for each side; 0 asks for no such table */

	/*
	 * Each is FIELD=VALUE. If there are any, only the matching rows count, and calls that
	 * enclose others are listed too.
	 */
	strlist zooms;
};

/* How many calls each row should keep. Some of them turn out only to wait for others. */
static inline size_t slowest_to_keep(const struct slowest_choice *choice)
{
	return choice->nr ? 2 * MIN(choice->nr, SIZE_MAX / 4) + 32 : 0;
}

/*
 * Adds the table of the slowest calls, and fills the empty `keys`. The comparison's key must have a
 * name, and its durations must have kept their slowest calls.
 */
int comparison_add_slowest(struct comparison *comparison, struct key_set *keys,
			   const struct slowest_choice *choice, struct error *err);

static inline bool table_is_of_calls(const struct table *table)
{
	return key_layout_find(&table->keys->layout, FIELD_START) >= 0;
}

#endif
