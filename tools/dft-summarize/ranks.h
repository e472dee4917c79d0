/*
 * The processes of a job that mpirun or srun started. Without a launcher there is one, and MPI is
 * not touched. This is the only code that knows MPI; a failure to communicate ends the job.
 */
#ifndef TOOLS_DFT_SUMMARIZE_RANKS_H
#define TOOLS_DFT_SUMMARIZE_RANKS_H

#include "util/base/error.h"
#include "util/base/strbuf.h"

struct ranks {
	int own, count;
	bool are_leaving; /* all ranks are leaving, so none has to be aborted */
};

extern const bool ranks_have_mpi;

/* Fails if the launcher started several processes that cannot reach each other. */
int ranks_join(struct ranks *ranks, struct error *err);

/* Leaves the job. If this rank `failed`, all ranks end with an error status. */
void ranks_leave(const struct ranks *ranks, bool failed);

void ranks_send(int to, struct span message);

/* Waits for one message, and adds it to `out`. */
void ranks_receive(int from, struct strbuf *out);

/* Did every rank succeed? Every rank must call this, and all must leave if it returns false. */
bool ranks_all_succeed(struct ranks *ranks, bool succeeded);

#endif
