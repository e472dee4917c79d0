/*
 * The comparison tree of dftracer_comparator: the nodes of a plan, each with a summary, its
 * categories and operations, and the figures of each. It becomes one more table of ordinary rows.
 */
#ifndef UTIL_COMPARATOR_COMPARATOR_H
#define UTIL_COMPARATOR_COMPARATOR_H

#include "util/comparator/group.h"
#include "util/comparator/plan.h"

/*
 * Builds the tree, and makes its table the first table of `comparison`. The comparison owns that
 * table, but must not be used once the returned tree is freed. `detailed` compares the same sides,
 * by a key that comparator_plan_extend_key() has extended. The order of the rows and the findings
 * are about the sides in `pair`. Returns NULL, with err set, unless the sides are traces.
 */
struct comparator *comparator_build(struct comparison *comparison,
				    const struct comparison *detailed,
				    const struct comparator_plan *plan, struct pair_choice pair,
				    struct error *err);

void comparator_free(struct comparator *tree);

#endif
