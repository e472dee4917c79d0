/* An outline flattens a table's tree into lines: filtered, ordered, and folded. */
#ifndef UI_VIEW_OUTLINE_H
#define UI_VIEW_OUTLINE_H

#include "ui/view/selection.h"

#define NO_LINE UINT32_MAX
#define NO_ROWS "No row passes the filters"

struct line {
	struct row *row;
	uint32_t parent; /* the index of its line, or NO_LINE */
	uint32_t depth;
	bool is_last; /* among its siblings */
	bool unfolded;
};

typedef ARRAY(struct line) line_list;

/* How the user has folded each row, by row id. The list can be kept for the next outline. */
typedef ARRAY(uint8_t) fold_list;

enum fold {
	FOLD_DEFAULT, /* as the options' depth says */
	FOLD_CLOSED,
	FOLD_OPEN,
};

struct outline {
	const struct selection *selection;
	const fold_list *folds; /* may be NULL */
	column_list order;
	line_list lines;
	size_t nr_left_out; /* entries beyond `top` */
};

void fold_set(fold_list *folds, const struct row *row, enum fold fold);

void outline_init(struct outline *outline, const struct selection *selection,
		  const fold_list *folds);

/* Call this after changing the folds. It does not order the entries again. */
void outline_refold(struct outline *outline);

/*
 * The table's outermost rows. A net row replaces its parts if the options ask for net rows, and if
 * every part passes the zoom and the pattern. The caller releases the list.
 */
row_list outline_outer_rows(const struct view_options *options, const struct table *table);

/* The rows that unfolding this one shows, in order. The caller releases the list. */
row_list outline_children(const struct outline *outline, struct row *row, enum relation relation);
bool outline_can_unfold(const struct outline *outline, struct row *row, enum relation relation);

/* Does the row have anything to show for this side? */
bool outline_has_side(const struct view_options *options, const struct row *row, size_t side);

bool outline_is_in_zoom(const struct view_options *options, const struct row *row);

/* Does the pattern occur in a part of the row's key that is shown? */
bool outline_key_matches(const struct view_options *options, const struct row *row,
			 struct regex *pattern);

void outline_release(struct outline *outline);

#endif
