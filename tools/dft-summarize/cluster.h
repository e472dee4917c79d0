/* Spreads work over the ranks, and gathers the results. Every rank calls each function. */
#ifndef TOOLS_DFT_SUMMARIZE_CLUSTER_H
#define TOOLS_DFT_SUMMARIZE_CLUSTER_H

#include "tools/dft-summarize/ranks.h"
#include "tools/dft-summarize/work.h"

/* Rank 0 has planned the work. Afterwards each rank has about as many bytes of it. */
int cluster_deal(struct work *work, const struct ranks *ranks, struct error *err);

/* Leaves rank 0 with the profile of the whole run, merged in the order of its files. */
int cluster_reduce(struct work *work, const struct ranks *ranks, struct error *err);

#endif
