/* The findings of a comparison tree: a tally of its nodes, and its worst regressions. */
#ifndef UTIL_COMPARATOR_FINDINGS_H
#define UTIL_COMPARATOR_FINDINGS_H

#include "util/comparator/group.h"

/* Fills the remarks and the footer of the tree's table. */
void add_findings(struct comparator *tree, size_t most_listed);

#endif
