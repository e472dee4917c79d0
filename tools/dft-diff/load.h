/* Reads the runs that the command line names, and pairs them. */
#ifndef TOOLS_DFT_DIFF_LOAD_H
#define TOOLS_DFT_DIFF_LOAD_H

#include "tools/dft-diff/arguments.h"
#include "ui/column/column.h"

/* Fills a zeroed comparison, which needs releasing even after an error. */
int load_comparison(struct comparison *comparison, const struct arguments *args, enum needs needs,
		    struct error *err);

#endif
