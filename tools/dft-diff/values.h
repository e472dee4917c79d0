/* The kinds of flag that only dft-diff has. Each comment names the type of the target. */
#ifndef TOOLS_DFT_DIFF_VALUES_H
#define TOOLS_DFT_DIFF_VALUES_H

#include "tools/common/flags.h"

flag_fn take_vs;						   /* size_t */
flag_fn take_names;						   /* strlist */
flag_fn take_alpha, take_distance, take_percentage, take_interval; /* double */

flag_fn refuse_perf_flag, refuse_macros, ignore_flag;

#endif
