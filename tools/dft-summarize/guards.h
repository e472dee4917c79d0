/*
 * Fails if a file is named twice, or if the output would replace an input, replace a file that is
 * no summary, or become a part of the run that it summarizes.
 */
#ifndef TOOLS_DFT_SUMMARIZE_GUARDS_H
#define TOOLS_DFT_SUMMARIZE_GUARDS_H

#include "util/engine/reduction.h"

int check_summary_paths(const struct reduction *reduction, const strlist *paths, const char *output,
			struct error *err);

#endif
