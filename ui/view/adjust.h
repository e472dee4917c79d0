/*
 * Changes that must keep several of a view's options in agreement; one that stands alone, such as
 * `reverse`, is simply set. `view` shows the options as they were, and needs building again.
 */
#ifndef UI_VIEW_ADJUST_H
#define UI_VIEW_ADJUST_H

#include "ui/view/view.h"

/* Orders by a shown column or, with NULL, as the report opens. */
void adjust_order(struct view_options *options, const struct view *view,
		  const struct column *column);

/* Names the columns that the view shows, with `type` added or removed. */
void adjust_toggle_column(struct view_options *options, const struct view *view,
			  const struct column_type *type);

/* Moves on to the next result of perf diff's -c or, after the last, leaves its table. */
void adjust_next_computation(struct view_options *options);

/* Gives weights such as "2,3" to the column that takes some, and shows it. */
int adjust_weights(struct view_options *options, const struct view *view, struct span text,
		   struct error *err);

/* Shows two sides, or all if both are the same. */
void adjust_pair(struct view_options *options, const struct view *view, size_t base,
		 size_t variant);

/* Switches between self and inclusive cost. Callees go out of sight, and `folds` with them. */
void adjust_toggle_scope(struct view_options *options, fold_list *folds);

/* Folds every row, and switches between callers and callees. */
void adjust_toggle_relation(struct view_options *options, const struct view *view,
			    fold_list *folds);

/* Folds every row. Callers then no longer ask for the columns of a call tree. */
void adjust_fold_all(struct view_options *options, fold_list *folds);

/* Drops what would not apply to `table`, which is to take the place of the view's. */
void adjust_to_table(struct view_options *options, const struct view *view,
		     const struct table *table);

/* Drops what applies only to the present rows: their filter, folding and order by name. */
void adjust_to_other_rows(struct view_options *options);

/* The same for the lines of a function, which are shown all and in their own order. */
void adjust_to_lines(struct view_options *options, struct pair_choice pair);

/* Keeps only the entries that agree with `row`, which must outlive the options, in these fields. */
void adjust_zoom(struct view_options *options, const struct row *row, field_set fields);

#endif
