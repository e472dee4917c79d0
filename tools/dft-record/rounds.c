#include "tools/dft-record/rounds.h"

#include "tools/dft-record/look.h"
#include "tools/dft-record/pace.h"
#include "tools/dft-record/perf/probe.h"
#include "tools/dft-record/perf/sources.h"
#include "util/base/clock.h"

#include <errno.h>
#include <sys/random.h>

/* Each look halves alpha, so it must bring enough new rounds to make up for that. */
#define GROWTH_BETWEEN_LOOKS 2

static size_t nr_finished(const struct runs *runs)
{
	return runs->manifest->runs[0].nr;
}

/* Each round has both commands in a random order, so a slow spell of the machine hits both. */
static int record_round(struct runs *runs, struct error *err)
{
	unsigned char coin = 0;

	if (getentropy(&coin, sizeof(coin)) < 0)
		return error_set(err, "cannot shuffle the runs: %s", strerror(errno));
	return runs_record_round(runs, coin & 1, err);
}

static bool has_time_for_a_round(const struct runs *runs, double deadline)
{
	return clock_seconds() + runs->seconds[0] + runs->seconds[1] <= deadline;
}

/* The count rises with the first new run, so a report at any moment pays for the earlier looks. */
static int record_until_next_look(struct runs *runs, double deadline, struct error *err)
{
	runs->manifest->look++;
	runs->nr_rounds *= GROWTH_BETWEEN_LOOKS;
	do {
		if (record_round(runs, err) < 0)
			return -1;
	} while (nr_finished(runs) < runs->nr_rounds && has_time_for_a_round(runs, deadline));
	return 0;
}

static int spend_budget(struct runs *runs, double deadline, struct error *err)
{
	bool conclusive;

	for (;;) {
		pace_clear();
		if (look_at_folder(runs->plan, &conclusive, err) < 0)
			return -1;
		if (conclusive || nr_finished(runs) < runs->nr_rounds ||
		    !has_time_for_a_round(runs, deadline))
			break;
		if (record_until_next_look(runs, deadline, err) < 0)
			return -1;
	}
	fprintf(stderr, "Stopped after %zu rounds: %s.\n", nr_finished(runs),
		conclusive ? "the totals and all large rows are conclusive"
			   : "the budget is spent, and some results are still unclear");
	return 0;
}

int rounds_begin(struct runs *runs, struct error *err)
{
	const struct plan *plan = runs->plan;

	if (plan->perf)
		runs->perf = *plan->perf;
	else if (!plan->recorder && probe_perf(plan, &runs->perf, err) < 0)
		return -1;
	runs->manifest->off_cpu = plan->off_cpu && runs->perf.works;
	for (size_t i = 0; i < NR_SIDES * plan->nr_warmups; i++)
		if (runs_warm_up(runs, (int)(i % NR_SIDES), err) < 0)
			return -1;
	return 0;
}

int rounds_extend(struct runs *runs, size_t nr_rounds, struct error *err)
{
	for (runs->nr_rounds = nr_rounds; nr_finished(runs) < nr_rounds;)
		if (record_round(runs, err) < 0)
			return -1;
	return 0;
}

void rounds_end(struct runs *runs)
{
	if (runs->perf.works)
		keep_sources(runs->manifest, runs->plan->folder);
	runs_release(runs);
}

static int record_all(struct runs *runs, struct error *err)
{
	const struct plan *plan = runs->plan;
	double deadline = clock_seconds() + plan->budget;

	runs->manifest->look = plan->budget > 0;
	if (rounds_begin(runs, err) < 0 || rounds_extend(runs, plan->nr_runs, err) < 0)
		return -1;
	return plan->budget > 0 ? spend_budget(runs, deadline, err) : 0;
}

int rounds_record(const struct plan *plan, struct manifest *manifest, struct error *err)
{
	struct runs runs = { plan, manifest };
	int ret = record_all(&runs, err);

	rounds_end(&runs);
	return ret;
}
