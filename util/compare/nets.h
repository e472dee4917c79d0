/*
 * A net row is the sum of a family's entries, which are its members. It stands outside the table's
 * entries, so whoever does not ask for it sees the parts alone. It has the key id of the first
 * part, and that part's key with the family's label after the symbol.
 */
#ifndef UTIL_COMPARE_NETS_H
#define UTIL_COMPARE_NETS_H

#include "util/compare/comparison.h"

/* Gives each additive table a net row for each of the comparison's families. */
void comparison_add_nets(struct comparison *comparison);

/*
 * Adds a net row of another kind, to a table without stacks. It has the figures of one entry, and
 * its members are the spans around that entry, from the outermost, which only repeat its change.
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
