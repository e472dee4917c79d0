/* The question that a view puts to a table. Zeroed, with a registry, it is the default report. */
#ifndef UI_COLUMN_OPTIONS_H
#define UI_COLUMN_OPTIONS_H

#include "ui/column/registry.h"

enum row_filter {
	ONLY_ALL,
	ONLY_SLOWER,
	ONLY_FASTER,
};

struct view_options {
	const struct registry *registry;
	struct style style;

	choice_list columns; /* after the default ones, or in their place */
	bool replace_default;
	choice_list computed; /* perf diff's -c */
	bool formula;
	bool periods;
	field_set hidden_fields; /* of the key; one column of it stays in any case */
	bool verbose;

	struct column_choice order; /* with no type, the style's own order */
	size_t order_field;	    /* if that type is column_key */
	bool order_by_baseline;
	size_t order_variant; /* whose figures decide; 0 for the first */
	bool reverse;

	enum scope scope;
	enum row_filter only;
	bool paired_only;
	size_t top; /* 0 for all rows */

	enum relation relation; /* what lies below an entry */
	size_t depth;		/* how many levels of that start unfolded */
};

#endif
