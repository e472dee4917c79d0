/* Keeps a summary from counting a file twice, and from replacing or joining its own run. */
#ifndef TOOLS_DFT_SUMMARIZE_GUARDS_H
#define TOOLS_DFT_SUMMARIZE_GUARDS_H

#include "util/engine/reduction.h"

int check_summary_paths(const struct reduction *reduction, const strlist *paths, const char *output,
			struct error *err);

#endif
