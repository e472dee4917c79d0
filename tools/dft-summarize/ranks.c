#include "tools/dft-summarize/ranks.h"

#include "tools/common/message.h"
#include "util/base/alloc.h"

#include <stdlib.h>

/* The innermost launcher comes first: mpirun may run within a step of Slurm's. */
static long count_launched(void)
{
	static const char *const names[] = { "OMPI_COMM_WORLD_SIZE", "PMI_SIZE",
					     "SLURM_STEP_NUM_TASKS" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const char *value = getenv(names[i]);

		if (value)
			return strtol(value, NULL, 10);
	}
	return 1;
}

#ifdef HAVE_MPI

#include <mpi.h>

/* MPI counts in ints, so a message goes in pieces. One that is not full is the last. */
#define PIECE_SIZE (1 << 20)

const bool ranks_have_mpi = true;

static int connect_ranks(struct ranks *ranks, long launched, struct error *err)
{
	int provided;

	MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
	MPI_Comm_rank(MPI_COMM_WORLD, &ranks->own);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks->count);
	if (ranks->count == launched)
		return 0;
	return error_set(err, "%ld processes were started, but MPI joins %d; try srun --mpi=pmix",
			 launched, ranks->count);
}

bool ranks_all_succeed(struct ranks *ranks, bool succeeded)
{
	int all = succeeded;

	if (ranks->count > 1)
		MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
	ranks->are_leaving = !all;
	return all;
}

void ranks_leave(const struct ranks *ranks, bool failed)
{
	if (ranks->count == 1)
		return;
	if (failed && !ranks->are_leaving)
		MPI_Abort(MPI_COMM_WORLD, STATUS_ERROR);
	MPI_Finalize();
}

void ranks_send(int to, struct span message)
{
	size_t len;

	do {
		len = MIN(message.len, (size_t)PIECE_SIZE);
		MPI_Send(message.at, (int)len, MPI_BYTE, to, 0, MPI_COMM_WORLD);
		message = span_skip(message, len);
	} while (len == PIECE_SIZE);
}

void ranks_receive(int from, struct strbuf *out)
{
	char *piece = must_calloc(PIECE_SIZE, 1);
	MPI_Status status;
	int len;

	do {
		MPI_Recv(piece, PIECE_SIZE, MPI_BYTE, from, 0, MPI_COMM_WORLD, &status);
		MPI_Get_count(&status, MPI_BYTE, &len);
		strbuf_add(out, (struct span){ piece, (size_t)len });
	} while (len == PIECE_SIZE);
	free(piece);
}

#else

const bool ranks_have_mpi = false;

static int connect_ranks(struct ranks *ranks, long launched, struct error *err)
{
	(void)ranks;
	return error_set(err, "%ld processes were started, but this build has no MPI; start one",
			 launched);
}

bool ranks_all_succeed(struct ranks *ranks, bool succeeded)
{
	(void)ranks;
	return succeeded;
}

/* A lone rank has no others to stop or to talk to. */
void ranks_leave(const struct ranks *ranks, bool failed)
{
	(void)ranks, (void)failed;
}

void ranks_send(int to, struct span message)
{
	(void)to, (void)message;
	abort();
}

void ranks_receive(int from, struct strbuf *out)
{
	(void)from, (void)out;
	abort();
}

#endif

int ranks_join(struct ranks *ranks, struct error *err)
{
	long launched = count_launched();

	*ranks = (struct ranks){ .count = 1 };
	return launched > 1 ? connect_ranks(ranks, launched, err) : 0;
}
