/* Decides which paths make which side, and what the sides are called. */
#ifndef TOOLS_DFT_DIFF_SIDES_H
#define TOOLS_DFT_DIFF_SIDES_H

#include "tools/dft-diff/arguments.h"
#include "util/hist/side.h"
#include "util/input/input.h"

/* Checks what can be checked before reading: every side has a run, and stdin is used once. */
int sides_check_operands(const struct arguments *args, struct error *err);

/* How many sides there are, unless an input holds several. */
size_t sides_expected(const struct arguments *args);

/* Moves the runs of the inputs, one for each operand, into sides. Applies --split, whose field
 * is at `split_place` in the keys, and --label and --per. */
int sides_assemble(side_list *sides, struct input *inputs, const struct arguments *args,
		   size_t split_place, struct error *err);

/* Are all paths runs of one thing, as with --report and --split? */
bool sides_are_one(const struct arguments *args);

bool sides_scale_to_total(const struct arguments *args);

#endif
