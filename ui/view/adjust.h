/*
 * Changes that must keep several of a view's options consistent. An independent option, such as
 * `reverse`, can simply be set. The `view` argument shows the options as they were before the
 * change, and must be built again afterwards.
 */
#ifndef UI_VIEW_ADJUST_H
#define UI_VIEW_ADJUST_H

#include "ui/view/view.h"

/* Orders the rows by a shown column. NULL restores the default order. */
void adjust_order(struct view_options *options, const struct view *view,
		  const struct column *column);

/* Sets the options' columns to those that the view shows, with `type` added or removed. */
void adjust_toggle_column(struct view_options *options, const struct view *view,
			  const struct column_type *type);

/* Moves on to the next result of perf diff's -c. After the last, it leaves perf diff's table. */
void adjust_next_computation(struct view_options *options);

/* Gives weights such as "2,3" to the column that takes weights, and shows that column. */
int adjust_weights(struct view_options *options, const struct view *view, struct span text,
		   struct error *err);

/* Shows only these two sides, or all sides if `base` equals `variant`. */
void adjust_pair(struct view_options *options, const struct view *view, size_t base,
		 size_t variant);

/* Switches between self and inclusive cost. Callees go out of sight, and `folds` with them. */
void adjust_toggle_scope(struct view_options *options, fold_list *folds);

/* Folds every row, and switches between callers and callees. */
void adjust_toggle_relation(struct view_options *options, const struct view *view,
			    fold_list *folds);

/* Folds every row. Callers then no longer ask for the columns of a call tree. */
void adjust_fold_all(struct view_options *options, fold_list *folds);

/* Drops the options that would not apply to `table`, which is about to replace the view's table. */
void adjust_to_table(struct view_options *options, const struct view *view,
		     const struct table *table);

/* Drops what applies only to the present rows: their filter, folding and order by name. */
void adjust_to_other_rows(struct view_options *options);

/* As adjust_to_other_rows(), for an annotation, which shows all its lines in their own order. */
void adjust_to_lines(struct view_options *options, struct pair_choice pair);

/* Keeps only the entries that agree with `row`, which must outlive the options, in these fields. */
void adjust_zoom(struct view_options *options, const struct row *row, field_set fields);

#endif
