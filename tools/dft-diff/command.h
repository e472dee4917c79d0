/* The dft-diff command. */
#ifndef TOOLS_DFT_DIFF_COMMAND_H
#define TOOLS_DFT_DIFF_COMMAND_H

#include "ui/column/registry.h"

/* Runs the command with the columns in `registry`, and may add more. Returns the exit status. */
int dft_diff(int argc, char **argv, struct registry *registry);

/* Runs the command with the built-in columns. */
int dft_diff_main(int argc, char **argv);

#endif
