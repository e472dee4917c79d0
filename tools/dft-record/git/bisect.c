#include "tools/dft-record/git/bisect.h"

#include "tools/common/message.h"
#include "tools/dft-record/folder.h"
#include "tools/dft-record/git/symptom.h"
#include "tools/dft-record/git/tree.h"
#include "tools/dft-record/look.h"
#include "tools/dft-record/pace.h"
#include "tools/dft-record/perf/sources.h"
#include "tools/dft-record/process.h"
#include "tools/dft-record/rounds.h"
#include "util/base/alloc.h"
#include "util/base/clock.h"
#include "util/stats/inference.h"

#include <math.h>

/* A wrong step is never undone, so each must be surer than a verdict. */
#define STEP_ALPHA 0.01

/* Without --budget, a step may take this many times the rounds of -n. */
#define PATIENCE 8

#define ENDS_FOLDER "ends"

struct search {
	struct repository *repository;
	struct plan *plan;
	struct symptom symptom;
	struct revision *good, *bad;
	size_t most_rounds; /* that any step has needed */
};

/* A recording of two revisions, in a folder of its own. It must not move. */
struct match {
	struct plan plan; /* owns only its folder */
	struct manifest manifest;
	struct runs runs;
};

static int match_begin(struct match *match, const struct plan *plan, const char *parent,
		       const char *name, const struct revision *old, const struct revision *new,
		       struct error *err)
{
	char *path = must_asprintf("%s/%s", parent, name);

	*match = (struct match){ .plan = *plan, .runs = { &match->plan, &match->manifest } };
	match->plan.folder = folder_create(path, err);
	free(path);
	trees_take_sides(&match->plan, old, new);
	return match->plan.folder ? rounds_begin(&match->runs, err) : -1;
}

static void match_release(struct match *match)
{
	runs_release(&match->runs);
	manifest_release(&match->manifest);
	free(match->plan.folder);
}

/* May a step that began at `start`, and is still unclear, double its rounds? */
static bool may_double(const struct plan *plan, size_t nr_rounds, double start)
{
	if (plan->budget > 0)
		return 2 * (clock_seconds() - start) <= plan->budget;
	return nr_rounds < PATIENCE * plan->nr_runs;
}

static int find_symptom(struct search *search, struct match *ends, struct error *err)
{
	double start = clock_seconds();

	for (size_t nr_rounds = search->plan->nr_runs;; nr_rounds *= 2) {
		bool conclusive;

		search->most_rounds = nr_rounds;
		if (rounds_extend(&ends->runs, nr_rounds, err) < 0 ||
		    symptom_find(&ends->plan, &search->symptom, err) < 0)
			return -1;
		if (*search->symptom.name)
			return 0;
		if (look_at_folder(&ends->plan, &conclusive, err) < 0)
			return -1;
		if (conclusive || !may_double(search->plan, nr_rounds, start))
			return 0;
	}
}

static int announce_symptom(const struct search *search, const struct match *ends,
			    struct error *err)
{
	struct symptom_change change;

	if (symptom_measure(&ends->plan, &search->symptom, &change, NULL, 0, err) < 0)
		return -1;
	pace_tell("Worse from %s to %s: %s, %+.1f%%", search->good->label, search->bad->label,
		  search->symptom.name, change.percent);
	return 0;
}

/* Where a candidate lies between the ends. */
struct position {
	struct symptom_change from_good, to_bad;
	bool is_bad, is_clear;
	size_t nr_rounds;
};

/* Tests, round by round, whether more of the regression lies before the candidate than after. */
static int weigh(const struct search *search, const struct match *before, const struct match *after,
		 struct position *position, struct error *err)
{
	size_t nr = position->nr_rounds;
	double *first = must_alloc(calloc(2 * nr, sizeof(*first))), *second = first + nr;
	double mean = 0, squares = 0;
	int ret = symptom_measure(&before->plan, &search->symptom, &position->from_good, first, nr,
				  err);

	if (ret == 0)
		ret = symptom_measure(&after->plan, &search->symptom, &position->to_bad, second, nr,
				      err);
	for (size_t i = 0; i < nr; i++)
		mean += (first[i] - second[i]) / (double)nr;
	for (size_t i = 0; i < nr; i++)
		squares += pow(first[i] - second[i] - mean, 2);
	const struct sample_summary lead = { (double)nr, mean, squares / (double)(nr - 1) };

	position->is_bad = mean > 0;
	position->is_clear = paired_t_test(lead).p < STEP_ALPHA;
	free(first);
	return ret;
}

static int record_until_clear(const struct search *search, struct match *before,
			      struct match *after, struct position *position, struct error *err)
{
	double start = clock_seconds();
	size_t nr_recorded = 0;

	for (position->nr_rounds = search->plan->nr_runs;; position->nr_rounds *= 2) {
		for (; nr_recorded < position->nr_rounds; nr_recorded++)
			if (rounds_extend(&before->runs, nr_recorded + 1, err) < 0 ||
			    rounds_extend(&after->runs, nr_recorded + 1, err) < 0)
				return -1;
		if (weigh(search, before, after, position, err) < 0)
			return -1;
		if (position->is_clear || !may_double(search->plan, position->nr_rounds, start))
			return 0;
	}
}

/* Both ends are recorded anew, since the machine may have changed its pace. */
static int place(const struct search *search, const struct revision *candidate,
		 struct position *position, struct error *err)
{
	const char *scratch = search->repository->scratch;
	struct match matches[2] = { 0 }, *before = &matches[0], *after = &matches[1];
	int ret = -1;

	if (match_begin(before, search->plan, scratch, "before", search->good, candidate, err) ==
		    0 &&
	    match_begin(after, search->plan, scratch, "after", candidate, search->bad, err) == 0)
		ret = record_until_clear(search, before, after, position, err);
	for (size_t i = 0; i < ARRAY_SIZE(matches); i++) {
		if (matches[i].plan.folder)
			folder_remove(matches[i].plan.folder);
		match_release(&matches[i]);
	}
	return ret < 0 ? error_prefix(err, "cannot measure %s", candidate->title) : 0;
}

/* The revision nearest to the middle that is not known to be broken, or NULL. */
static struct revision *next_candidate(const struct search *search)
{
	struct revision *middle = search->good + (search->bad - search->good) / 2, *best = NULL;

	for (struct revision *revision = search->good + 1; revision < search->bad; revision++)
		if (!revision->is_broken &&
		    (!best || labs(revision - middle) < labs(best - middle)))
			best = revision;
	return best;
}

/* Marks the candidate as broken if that is its own fault. */
static int prepare(const struct search *search, struct revision *candidate, struct error *err)
{
	if (tree_check_out(search->repository, candidate, err) < 0)
		return -1;
	bool builds = tree_build(candidate, search->plan, err) == 0;

	if (builds && tree_try(candidate, search->plan, err) == 0)
		return 0;
	if (process_interrupt() || folder_blame_full_disk(candidate->tree, err))
		return -1;
	pace_tell("  skipped %s (%s)", candidate->title,
		  builds ? "the command fails" : "it does not build");
	candidate->is_broken = true;
	tree_remove(candidate);
	return 0;
}

static int step(struct search *search, struct revision *candidate, struct error *err)
{
	struct position position;

	if (place(search, candidate, &position, err) < 0)
		return -1;
	struct revision **end = position.is_bad ? &search->bad : &search->good;

	tree_remove(*end);
	*end = candidate;
	search->most_rounds = MAX(search->most_rounds, position.nr_rounds);
	pace_tell("  %-7s %s (%s%+.1f%%, %zu rounds; %td left)", position.is_bad ? "bad" : "good",
		  candidate->title, position.is_clear ? "" : "unclear, ",
		  position.from_good.percent, position.nr_rounds, search->bad - search->good);
	return 0;
}

static int narrow(struct search *search, struct error *err)
{
	for (struct revision *candidate; (candidate = next_candidate(search));) {
		if (prepare(search, candidate, err) < 0 ||
		    (!candidate->is_broken && step(search, candidate, err) < 0)) {
			pace_tell("The search had come to %s..%s", search->good->label,
				  search->bad->commit ? search->bad->label : "");
			return -1;
		}
	}
	return 0;
}

static void announce_result(const struct search *search, const struct symptom_change *change)
{
	if (!change->is_worse) {
		pace_tell("No commit is confirmed. The search ended at %s, but new runs do not "
			  "show it "
			  "worse than %s.",
			  search->bad->title, search->good->label);
		pace_tell("The regression may be gradual, or need more runs: try -n, --budget or "
			  "--duet.");
	} else if (search->bad - search->good == 1) {
		pace_tell("The regression came with %s", search->bad->title);
	} else {
		pace_tell("Skipped commits leave a range. The regression came with one of:");
		for (const struct revision *revision = search->good + 1; revision <= search->bad;
		     revision++)
			pace_tell("  %s", revision->title);
	}
}

/* The runs that led here were chosen for their result, so only new ones can confirm it. */
static int confirm(const struct search *search, struct runs *runs, struct symptom_change *change,
		   struct error *err)
{
	double start = clock_seconds();

	if (rounds_begin(runs, err) < 0)
		return -1;
	for (size_t nr_rounds = 2 * search->most_rounds;; nr_rounds *= 2) {
		if (rounds_extend(runs, nr_rounds, err) < 0 ||
		    symptom_measure(runs->plan, &search->symptom, change, NULL, 0, err) < 0)
			return -1;
		if (change->is_worse || !change->is_unclear ||
		    !may_double(runs->plan, nr_rounds, start))
			return 0;
		runs->manifest->look++;
	}
}

static int conclude(const struct search *search, struct manifest *manifest, struct error *err)
{
	struct plan *plan = search->plan;
	struct runs runs = { plan, manifest };
	struct symptom_change change;

	trees_take_sides(plan, search->good, search->bad);
	int ret = confirm(search, &runs, &change, err);

	rounds_end(&runs);
	if (ret < 0)
		return -1;
	announce_result(search, &change);
	if (change.allows_why && !strlist_has(&plan->diff_options, span_of("--why")))
		strlist_add(&plan->diff_options, span_of("--why"));
	return 0;
}

static int keep_sources_of(void *data)
{
	const struct match *match = data;

	keep_sources(&match->manifest, match->plan.folder);
	return STATUS_DONE;
}

/* Makes the comparison of the ends the one to report. */
static void settle_for_ends(struct plan *plan, struct manifest *manifest, struct match *ends)
{
	free(plan->folder);
	plan->folder = must_strdup(ends->plan.folder);
	*manifest = ends->manifest;
	ends->manifest = (struct manifest){ 0 };
}

int bisect(struct repository *repository, struct plan *plan, struct manifest *manifest,
	   struct error *err)
{
	struct search search = { repository, plan, .good = repository->revisions.at,
				 .bad = &array_last(&repository->revisions) };
	struct match ends;

	pace_spare_logs();
	pace_tell("Comparing %s with %s", search.good->label, search.bad->label);
	int ret = match_begin(&ends, plan, plan->folder, ENDS_FOLDER, search.good, search.bad, err);

	if (ret == 0)
		ret = find_symptom(&search, &ends, err);
	/* In another process, since later runs would inherit the peak memory of this one. */
	if (ends.runs.perf.works)
		process_call(keep_sources_of, &ends, sizeof(ends));
	if (ret == 0 && !*search.symptom.name) {
		pace_tell("Nothing is worse after %zu rounds, so there is nothing to bisect.",
			  search.most_rounds);
		settle_for_ends(plan, manifest, &ends);
	} else if (ret == 0) {
		plan->perf = &ends.runs.perf;
		if (announce_symptom(&search, &ends, err) < 0 || narrow(&search, err) < 0 ||
		    conclude(&search, manifest, err) < 0)
			ret = -1;
		plan->perf = NULL;
	}
	match_release(&ends);
	return ret;
}
