/* Turns the user's choices into the columns of one table. */
#ifndef UI_VIEW_SELECTION_H
#define UI_VIEW_SELECTION_H

#include "ui/view/options.h"

typedef ARRAY(struct column) column_list;

/* The sides that a view shows. The first is the one that the others are compared with. */
typedef ARRAY(size_t) side_choice;

struct selection {
	const struct view_options *options; /* the columns point into it */
	const struct table *table;
	const side_choice *sides;
	bool is_compact; /* a few columns sum up all the variants, instead of columns for each */
};

/* Are there several variants, and has nobody chosen their columns? */
bool selection_can_be_compact(const struct selection *selection);

/* A column for the side at `position` among those shown. It still needs column_prepare(). */
struct column selection_bind(const struct selection *selection, struct column_choice choice,
			     size_t position);

/* Adds the columns to show, from left to right. The key comes last. */
void select_shown(const struct selection *selection, column_list *out);

/*
 * Adds the columns that order the rows, the most important first. A table whose rows have an order
 * of their own may need none.
 */
void select_order(const struct selection *selection, column_list *out);

void column_list_release(column_list *columns);

#endif
