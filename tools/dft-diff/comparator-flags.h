/* Handles the flags of dftracer_comparator, which ask for a comparison tree. */
#ifndef TOOLS_DFT_DIFF_COMPARATOR_FLAGS_H
#define TOOLS_DFT_DIFF_COMPARATOR_FLAGS_H

#include "tools/dft-diff/arguments.h"
#include "util/comparator/config.h"

bool comparator_wants_tree(const struct arguments *args);

/* Fills a zeroed config with the tree that the flags ask for. Release it even after an error. */
int comparator_prepare(struct config *config, const struct arguments *args, struct error *err);

/*
 * Adds the two paths that the config names, or else those of --baseline and --variant. If neither
 * names a path, adds nothing, and the operands are used.
 */
int comparator_paths(run_path_list *runs, const struct config *config, const struct arguments *args,
		     struct error *err);

/*
 * A copy of `args` in which the config fills in what the flags left open. It borrows from `args`.
 */
struct arguments comparator_complete(const struct config *config, const struct arguments *args,
				     bool browses);

#endif
