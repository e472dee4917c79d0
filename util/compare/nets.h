/*
 * A net row is the sum of a family's entries, which are its members, or parts. It is not among the
 * table's entries, so code that does not ask for net rows sees only the parts. A net row has the
 * key id of its first part. Its key is that part's key, with the family's label after the symbol.
 */
#ifndef UTIL_COMPARE_NETS_H
#define UTIL_COMPARE_NETS_H

#include "util/compare/comparison.h"

/* Gives each additive table a net row for each of the comparison's families. */
void comparison_add_nets(struct comparison *comparison);

/*
 * Adds a path, which is another kind of net row, to a table without stacks. A path has the figures
 * of `entry`. Its members are the `enclosing` spans, outermost first, which only repeat the entry's
 * change.
 */
void table_add_path(struct row *entry, const row_list *enclosing);

/* The entry whose figures a path repeats. Any other row stands for itself. */
static inline const struct row *row_principal(const struct row *row)
{
	return row->links && row->links->principal ? row->links->principal : row;
}

/* The entries, with these net rows in place of their parts. The caller releases the list. */
row_list table_outer_rows(const struct table *table, const row_list *nets);

#endif
