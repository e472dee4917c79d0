/* Writes the report where the command line wants it. */
#ifndef TOOLS_DFT_DIFF_OUTPUTS_H
#define TOOLS_DFT_DIFF_OUTPUTS_H

#include "tools/dft-diff/task.h"

/* No output may be one of the inputs. */
int outputs_check(const struct arguments *args, const struct sources *sources, struct error *err);

/*
 * Writes each output file, or standard output if there is none. After writing only files, it prints
 * the answer of the table `first`, unless the arguments say to be quiet.
 */
int outputs_write(const struct task *task, const struct answer *answer, const struct table *first,
		  struct error *err);

bool wants_colour(const struct arguments *args);

#endif
