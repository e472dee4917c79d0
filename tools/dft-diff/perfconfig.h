/* The settings in perf's configuration file that perf diff obeys. */
#ifndef TOOLS_DFT_DIFF_PERFCONFIG_H
#define TOOLS_DFT_DIFF_PERFCONFIG_H

#include "tools/dft-diff/arguments.h"

struct perfconfig {
	const char *compute; /* diff.compute, or NULL */
	size_t order;	     /* diff.order, or NOT_GIVEN */
	int percentage;	     /* hist.percentage */
	char *cache;	     /* buildid.dir, or NULL; the caller frees it, even after an error */
};

/* Reads $PERF_CONFIG or ~/.perfconfig. The file need not exist. */
int perfconfig_read(struct perfconfig *settings, struct error *err);

#endif
