/* Spreads work over the ranks, and gathers the results. Every rank calls each function. */
#ifndef TOOLS_DFT_SUMMARIZE_CLUSTER_H
#define TOOLS_DFT_SUMMARIZE_CLUSTER_H

#include "tools/dft-summarize/ranks.h"
#include "util/engine/reduction.h"

/* One rank's part. Zeroed work is empty. */
struct work {
	struct reduction own; /* of this rank's share */
	struct input whole;   /* rank 0 keeps all the files here while they are dealt out */
	struct strbuf share;  /* the message that listed this rank's files, which point into it */
};

/* Deals out the files that rank 0 has found, so that each rank gets about as many bytes. */
int cluster_deal(struct work *work, const struct ranks *ranks, struct error *err);

/* Leaves rank 0 with the profile of the whole run, merged in the order of its files. */
int cluster_reduce(struct work *work, const struct ranks *ranks, struct error *err);

void work_release(struct work *work);

#endif
