/* The settings in perf's configuration file that perf diff obeys. */
#ifndef TOOLS_DFT_DIFF_PERFCONFIG_H
#define TOOLS_DFT_DIFF_PERFCONFIG_H

#include "tools/dft-diff/arguments.h"

/*
 * Applies diff.compute, diff.order, hist.percentage and buildid.dir from $PERF_CONFIG or
 * ~/.perfconfig, where the command line says nothing else. The file need not exist.
 */
int perfconfig_apply(struct arguments *args, size_t nr_sides, struct error *err);

#endif
