/* The flags of dftracer_comparator: whether they ask for a tree, and for which. */
#ifndef TOOLS_DFT_DIFF_COMPARATOR_H
#define TOOLS_DFT_DIFF_COMPARATOR_H

#include "tools/dft-diff/arguments.h"
#include "util/comparator/config.h"

bool comparator_wants_tree(const struct arguments *args);

/*
 * Fills a zeroed config, whose plan has no nodes if no tree is wanted. Adds the paths of
 * --baseline and --variant, or of the config, to `args`, which then points into the config.
 */
int comparator_prepare(struct config *config, struct arguments *args, struct error *err);

#endif
