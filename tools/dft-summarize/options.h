/* The command line of dft-summarize. */
#ifndef TOOLS_DFT_SUMMARIZE_OPTIONS_H
#define TOOLS_DFT_SUMMARIZE_OPTIONS_H

#include "util/base/strlist.h"
#include "util/symbol/store.h"

#include <stdio.h>

struct options {
	strlist paths; /* the caller releases them, even after an error */
	const char *output, *sort, *input_format, *unit;
	struct symbol_options symbols;
	size_t jobs;
	bool no_stacks, strict, help, version;
};

int summarize_parse(struct options *options, int argc, char **argv, struct error *err);
void summarize_print_help(FILE *out);

#endif
