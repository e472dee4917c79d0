/* How a view is to show a table. Zeroed, with a registry, it is the default report. */
#ifndef UI_VIEW_OPTIONS_H
#define UI_VIEW_OPTIONS_H

#include "ui/column/registry.h"
#include "util/expr/regex.h"

enum row_filter {
	ONLY_ALL,
	ONLY_SLOWER,
	ONLY_FASTER,
	ONLY_SIGNIFICANT,
};

/* As --only names it. */
const char *row_filter_name(enum row_filter filter);

/* The last two follow the order of the choices of --names. */
enum naming {
	NAMES_TO_FIT,
	NAMES_SHORT,
	NAMES_FULL,
};

/* What becomes of the entries that are parts of a net row. */
enum netting {
	PARTS_APART,
	PARTS_FOLDED,
	PARTS_UNFOLDED,
};

struct line_range {
	size_t first, last;
};

struct view_options {
	const struct registry *registry;
	struct style style;

	choice_list columns; /* after the default ones, or in their place */
	bool replace_default;
	choice_list computed; /* perf diff's -c */
	bool formula;
	bool periods;
	field_set hidden_fields; /* fields of the key to hide; one of its columns always stays */
	enum naming names;
	bool verbose;

	struct column_choice order; /* with no type, the style's own order */
	/*
	 * The field to order by, if `order` is column_key; a table without that field ignores it.
	 */
	int order_field;
	bool order_by_baseline;
	size_t order_variant; /* whose figures decide; 0 for the first */
	bool reverse;

	enum scope scope;
	struct pair_choice pair;
	enum row_filter only;
	struct regex *pattern;		/* that a key must hold, or NULL */
	const char *zoom[NR_FIELD_IDS]; /* the value that a field must have, or NULL */
	bool paired_only;
	size_t top; /* 0 for all rows */

	enum netting netting;
	enum relation relation;			 /* what lies below an entry */
	size_t depth;				 /* how many levels below an entry start unfolded */
	ARRAY(struct line_range) unfolded_lines; /* other lines that start unfolded, from 0 */
};

/* A copy with lists and a pattern of its own. The zoom's strings stay borrowed. */
struct view_options options_copy(const struct view_options *options);
void options_release(struct view_options *options);

/* The type with the arguments that the user gave it, if any. */
struct column_choice options_choice(const struct view_options *options,
				    const struct column_type *type);

/* Do any rows start unfolded? */
static inline bool options_unfold(const struct view_options *options)
{
	return options->depth || options->unfolded_lines.nr;
}

/* How many variants share the correction of a verdict: all, unless one pair was chosen. */
static inline size_t options_nr_variants(const struct view_options *options,
					 const struct table *table)
{
	return options->pair.chosen || table->nr_sides < 2 ? 1 : table->nr_sides - 1;
}

/* Does this field of the key get a column? */
bool options_show_field(const struct view_options *options, const struct key_layout *layout,
			size_t field);

/* What readers must keep for any table to answer these options. */
enum needs options_needs(const struct view_options *options);

#endif
