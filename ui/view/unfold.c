#include "ui/view/unfold.h"

#include "util/base/alloc.h"

bool unfold_below(fold_list *folds, const struct view *view, struct row *row)
{
	row_list rows = { 0 };

	array_for_each(line, view_lines(view))
		if (row ? line->row == row : !line->depth)
			array_push(&rows, line->row);
	size_t limit = rows.nr + MOST_UNFOLDED, next = 0;

	/* Level by level, so that the limit costs only the deepest rows. */
	for (; next < rows.nr && rows.nr < limit; next++) {
		row_list children =
			outline_children(&view->outline, rows.at[next], view_relation(view));

		fold_set(folds, rows.at[next], FOLD_OPEN);
		array_for_each(child, &children)
			array_push(&rows, *child);
		array_release(&children);
	}
	bool is_whole = next == rows.nr;

	array_release(&rows);
	return is_whole;
}

struct visit {
	struct row *row;
	size_t from; /* the visit to the row above it */
};

/* Searches breadth first, and takes what it looks at out of `budget`. */
static bool unfold_to_match(fold_list *folds, const struct view *view, struct row *entry,
			    struct regex *pattern, const bool *in_sight, size_t *budget)
{
	ARRAY(struct visit) visits = { 0 };
	size_t found = 0;

	array_push(&visits, (struct visit){ .row = entry });
	for (size_t next = 0; next < visits.nr && !found && *budget; next++, --*budget) {
		row_list children =
			outline_children(&view->outline, visits.at[next].row, view_relation(view));

		array_for_each(child, &children) {
			if (!found && !in_sight[(*child)->key_id] &&
			    view_matches(view, *child, pattern))
				found = visits.nr;
			array_push(&visits, (struct visit){ *child, next });
		}
		array_release(&children);
	}
	for (size_t at = found; at;) {
		at = visits.at[at].from;
		fold_set(folds, visits.at[at].row, FOLD_OPEN);
	}
	array_release(&visits);
	return found;
}

bool unfold_to_matches(fold_list *folds, const struct view *view, struct regex *pattern)
{
	bool *in_sight = must_calloc(view->table->keys->keys.nr, sizeof(*in_sight));
	size_t budget = view_has_branches(view) ? MOST_UNFOLDED : 0;
	bool any = false;

	array_for_each(line, view_lines(view))
		in_sight[line->row->key_id] = true;
	array_for_each(line, view_lines(view))
		if (!line->depth && budget)
			any |= unfold_to_match(folds, view, line->row, pattern, in_sight, &budget);
	free(in_sight);
	return any;
}
