/* The command line of dft-summarize. */
#ifndef TOOLS_DFT_SUMMARIZE_OPTIONS_H
#define TOOLS_DFT_SUMMARIZE_OPTIONS_H

#include "util/engine/reduction.h"

#include <stdio.h>

struct options {
	struct reduction_options run; /* the caller releases its paths, even after an error */
	const char *output;
	bool strict, help, version;
};

int summarize_parse(struct options *options, int argc, char **argv, struct error *err);
void summarize_print_help(FILE *out);

#endif
