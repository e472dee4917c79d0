/* Names the edits that made a variant slower. Documentation/reference/causes.md has the method. */
#ifndef UTIL_CAUSE_WHY_WHY_H
#define UTIL_CAUSE_WHY_WHY_H

#include "util/compare/comparison.h"
#include "util/hist/field.h"

/*
 * Fills the causes of the table's comparison. `runs` are its sides again, with stacks, and by a key
 * that has an object, a symbol and an address.
 */
void why_slower(const struct table *table, struct side_pair pair, const side_list *runs,
		const struct key_layout *layout);

#endif
