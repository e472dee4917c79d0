/* The flags of dftracer_comparator: whether they ask for a tree, and for which. */
#ifndef TOOLS_DFT_DIFF_COMPARATOR_FLAGS_H
#define TOOLS_DFT_DIFF_COMPARATOR_FLAGS_H

#include "tools/dft-diff/arguments.h"
#include "util/comparator/config.h"

bool comparator_wants_tree(const struct arguments *args);

/* Fills a zeroed config with that tree. It needs releasing even after an error. */
int comparator_prepare(struct config *config, const struct arguments *args, struct error *err);

/* Adds the two paths of the config, or of --baseline and --variant; none if the operands stand. */
int comparator_paths(run_path_list *runs, const struct config *config, const struct arguments *args,
		     struct error *err);

/* The arguments, with the config's choices where they make none. It borrows all from `args`. */
struct arguments comparator_complete(const struct config *config, const struct arguments *args,
				     bool browses);

#endif
