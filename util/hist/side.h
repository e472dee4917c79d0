/* A side is one or more runs of the same thing. Side 0 of a comparison is the baseline. */
#ifndef UTIL_HIST_SIDE_H
#define UTIL_HIST_SIDE_H

#include "util/base/strlist.h"
#include "util/hist/store.h"

struct side {
	char *label;
	bool named;   /* the label is a name chosen for it, not a path */
	bool is_rest; /* of a split: the records that lack its key */
	strlist paths;
	number work; /* units of work, which divide its values; 0 for none */

	size_t nr_runs;
	struct facts facts;
	struct accum wall_time;			     /* over the runs that know it */
	ARRAY(number) activity[NR_ACTIVITY_FIGURES]; /* of the runs that show each */

	/* Borrowed until a comparison has been built. The runs of all sides are in one store. */
	ARRAY(struct run) runs;
};

typedef ARRAY(struct side) side_list;

/* `hist` is what the run was taken from; NULL for a part of a run, which has no facts or times. */
void side_add_run(struct side *side, struct run run, const struct hist *hist);

/* The copy borrows the same runs. */
struct side side_copy(const struct side *side);

/* The mean over its runs, for each unit of work. NAN if none of them knows it. */
number side_wall_time(const struct side *side);

/* What its phases are called: "epoch", "step" or "phase". */
const char *side_phase_noun(const struct side *side);

/* The mean over the side's runs, as in side_wall_time(). A bandwidth is not divided by work. */
number side_activity(const struct side *side, enum activity_figure figure);

/* How many of the runs that it still holds have the metric. */
size_t side_runs_with(const struct side *side, const struct metric *metric);

/* The store that has their runs. It is empty if they hold none. */
const struct store *sides_store(const side_list *sides);

void side_list_release(side_list *sides);

#endif
