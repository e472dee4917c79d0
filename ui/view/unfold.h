/* Opens many rows at once. These change only `folds`; the view shows them after view_refold(). */
#ifndef UI_VIEW_UNFOLD_H
#define UI_VIEW_UNFOLD_H

#include "ui/view/view.h"

/* A call tree unfolded everywhere can be far larger than the stacks behind it. */
#define MOST_UNFOLDED 50000

/*
 * Opens `row` and all rows below it. NULL opens every entry. Returns false if it stopped at
 * MOST_UNFOLDED.
 */
bool unfold_below(fold_list *folds, const struct view *view, struct row *row);

/*
 * Opens each entry down to its nearest match, ignoring matches whose key is shown already. Returns
 * false if no entry has such a match.
 */
bool unfold_to_matches(fold_list *folds, const struct view *view, struct regex *pattern);

#endif
