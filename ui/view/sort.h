/* Puts rows in the order of some columns. */
#ifndef UI_VIEW_SORT_H
#define UI_VIEW_SORT_H

#include "ui/view/selection.h"

/*
 * Rows that tie in one column are ordered by the next, and keep their order if they tie in all. A
 * row without a figure comes last, even in reverse. Only the first `most` rows are sure to be in
 * order.
 */
void sort_rows(row_list *rows, const column_list *order, bool reverse, size_t most);

#endif
