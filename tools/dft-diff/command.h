/* The dft-diff command. */
#ifndef TOOLS_DFT_DIFF_COMMAND_H
#define TOOLS_DFT_DIFF_COMMAND_H

#include "ui/column/registry.h"

/* Runs it with the columns in `registry`, to which it may add. Returns the exit status. */
int dft_diff(int argc, char **argv, struct registry *registry);

/* Runs it with the built-in columns. */
int dft_diff_main(int argc, char **argv);

#endif
