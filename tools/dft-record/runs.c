#include "tools/dft-record/runs.h"

#include "tools/common/message.h"
#include "tools/dft-record/folder.h"
#include "tools/dft-record/look.h"
#include "tools/dft-record/pace.h"
#include "tools/dft-record/take.h"
#include "util/base/alloc.h"
#include "util/base/clock.h"

#include <errno.h>
#include <sys/stat.h>

/* Runs that are recorded at the same time: one, or both of a duet. */
struct batch {
	size_t nr;
	struct pending_run {
		int side;
		char *name; /* within the folder, once it is finished */
		char *unfinished, *log;
	} runs[NR_SIDES];
	struct part parts[NR_SIDES];
};

int runs_warm_up(struct runs *runs, int side, struct error *err)
{
	const struct plan *plan = runs->plan;
	char *log = must_asprintf("%s/%s/warmup.log", plan->folder, side_name(side));
	double start = clock_seconds();

	pace_show(0, "Warming up: %s", side_name(side));
	int ret = process_run_shell_in(plan->directories[side], plan->commands.at[side], log, err);

	runs->seconds[side] = clock_seconds() - start;
	free(log);
	if (ret < 0) {
		error_prepend(err, "the %s command must succeed", side_name(side));
		folder_blame_full_disk(plan->folder, err);
	}
	return ret;
}

static void show_progress(const struct runs *runs, const struct batch *batch)
{
	const struct manifest *manifest = runs->manifest;
	double left = 0;

	for (int side = 0; side < NR_SIDES; side++)
		left += (double)(runs->nr_rounds - manifest->runs[side].nr) *
			runs->seconds[runs->seconds[side] > 0 ? side : !side];
	if (runs->plan->duet)
		pace_show(left, "Duet %zu of %zu", manifest->runs[0].nr + 1, runs->nr_rounds);
	else
		pace_show(left, "Run %zu of %zu: %s",
			  manifest->runs[0].nr + manifest->runs[1].nr + 1,
			  NR_SIDES * runs->nr_rounds, side_name(batch->runs[0].side));
}

/* A pause spoils a run: a trace counts it, and perf takes it for the end of the command. */
static bool must_record_again(void)
{
	if (!process_was_suspended() || process_interrupt())
		return false;
	pace_clear();
	report_note("the run was suspended, so it is recorded again");
	return true;
}

static int record_once(struct runs *runs, struct batch *batch, struct error *err)
{
	const struct plan *plan = runs->plan;
	double start = clock_seconds();

	show_progress(runs, batch);
	for (size_t i = 0; i < batch->nr; i++) {
		const struct pending_run *run = &batch->runs[i];

		batch->parts[i] = (struct part){ plan->commands.at[run->side], run->unfinished,
						 run->log, plan->directories[run->side] };
		if (plan->recorder && mkdir(run->unfinished, 0777) < 0)
			return error_set(err, "cannot create '%s': %s", run->unfinished,
					 strerror(errno));
	}
	const struct part *failed = take_run(plan, &runs->perf, batch->parts, batch->nr, err);

	for (size_t i = 0; i < batch->nr; i++)
		runs->seconds[batch->runs[i].side] = (clock_seconds() - start) / (double)batch->nr;
	if (!failed)
		return 0;
	return error_prefix(err, "recording the %s command failed",
			    side_name(batch->runs[failed - batch->parts].side));
}

/* Leaves no recording if it fails. */
static int record(struct runs *runs, struct batch *batch, struct error *err)
{
	for (;;) {
		int ret = record_once(runs, batch, err);
		bool again = must_record_again();

		/* This comes first, since removing the runs makes room. */
		if (ret < 0)
			folder_blame_full_disk(runs->plan->folder, err);
		for (size_t i = 0; i < batch->nr && (ret < 0 || again); i++)
			folder_remove(batch->runs[i].unfinished);
		if (!again)
			return ret;
	}
}

static bool makes_recordings(const struct runs *runs)
{
	return runs->plan->recorder || runs->perf.works;
}

/* Keeps what reading the run will need, and tries that on each side's first. */
static int secure(struct runs *runs, const struct pending_run *run, struct error *err)
{
	const struct plan *plan = runs->plan;

	pace_clear();
	if (runs->perf.works &&
	    (folder_own_binaries(plan->folder, err) < 0 ||
	     copies_keep(&runs->originals, plan->folder, run->unfinished, err) < 0))
		return -1;
	return runs->manifest->runs[run->side].nr ? 0 : look_at_run(plan, run->unfinished, err);
}

static int move_to_side(const struct plan *plan, const struct pending_run *run, struct error *err)
{
	char *path = must_asprintf("%s/%s", plan->folder, run->name);
	int ret = rename(run->unfinished, path);

	if (ret < 0)
		error_format(err, "cannot move '%s' to '%s': %s", run->unfinished, path,
			     strerror(errno));
	free(path);
	return ret;
}

static int add_to_manifest(struct runs *runs, const struct batch *batch, struct error *err)
{
	struct manifest *manifest = runs->manifest;

	for (size_t i = 0; i < batch->nr; i++) {
		struct recorded_run *entry = array_add(&manifest->runs[batch->runs[i].side]);

		entry->path = makes_recordings(runs) ? must_strdup(batch->runs[i].name) : NULL;
		memcpy(entry->costs, batch->parts[i].costs, sizeof(entry->costs));
	}
	if (manifest_write(manifest, runs->plan, err) == 0)
		return 0;
	/* Only what the file lists can be compared. */
	for (size_t i = 0; i < batch->nr; i++) {
		int side = batch->runs[i].side;

		free(manifest->runs[side].at[--manifest->runs[side].nr].path);
	}
	return -1;
}

static int keep(struct runs *runs, const struct batch *batch, struct error *err)
{
	size_t nr_recordings = makes_recordings(runs) ? batch->nr : 0;

	for (size_t i = 0; i < nr_recordings; i++)
		if (secure(runs, &batch->runs[i], err) < 0)
			return -1;
	for (size_t i = 0; i < nr_recordings; i++)
		if (move_to_side(runs->plan, &batch->runs[i], err) < 0)
			return -1;
	return add_to_manifest(runs, batch, err);
}

static int record_and_keep(struct runs *runs, const int *sides, size_t nr_sides, struct error *err)
{
	const struct plan *plan = runs->plan;
	struct batch batch = { nr_sides };

	for (size_t i = 0; i < nr_sides; i++) {
		struct pending_run *run = &batch.runs[i];

		run->side = sides[i];
		run->name = plan_run_name(plan, run->side, runs->manifest->runs[run->side].nr + 1);
		run->unfinished =
			must_asprintf("%s/unfinished-%s", plan->folder, side_name(run->side));
		run->log = must_asprintf("%s/%s.log", plan->folder, run->name);
	}
	int ret = record(runs, &batch, err);

	if (ret == 0 && (ret = keep(runs, &batch, err)) < 0)
		folder_blame_full_disk(plan->folder, err);
	for (size_t i = 0; i < nr_sides; i++) {
		free(batch.runs[i].name);
		free(batch.runs[i].unfinished);
		free(batch.runs[i].log);
	}
	return ret;
}

int runs_record_round(struct runs *runs, int first, struct error *err)
{
	const int sides[NR_SIDES] = { first, !first };

	if (runs->plan->duet)
		return record_and_keep(runs, sides, NR_SIDES, err);
	if (record_and_keep(runs, &sides[0], 1, err) < 0)
		return -1;
	return record_and_keep(runs, &sides[1], 1, err);
}

void runs_release(struct runs *runs)
{
	copies_release(&runs->originals);
}
