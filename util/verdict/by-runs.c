#include "util/verdict/by-runs.h"

#include "util/base/alloc.h"
#include "util/stats/inference.h"

#include <math.h>

/* The variance of rounding to a whole number. */
#define ROUNDING_VARIANCE (1.0 / 12)

#define LEAST_DRIFT_ROWS 5

/* If more than one row in this many passes without the drift, the drift is itself a change. */
#define DRIFT_PASS_LIMIT 5

/* One row's values in each run of the baseline and of the variant. */
struct candidate {
	const struct row *row;
	run_values runs[2];
	double least_variance[2];

	/* The outcome of the latest test. */
	struct welch welch;
	double before, after;
	bool passes;
};

typedef ARRAY(struct candidate) candidate_list;

static struct candidate candidate_for(const struct trial *trial, const struct row *row)
{
	const size_t sides[] = { trial->pair.base, trial->pair.variant };
	struct candidate candidate = { .row = row };
	bool whole = true;

	for (int i = 0; i < 2; i++) {
		const struct measure *measure = row_measure(row, sides[i], trial->pair.scope);

		candidate.runs[i] = row_runs(row, sides[i], trial->pair.scope);
		for (size_t run = 0; measure && run < row->table->sides[sides[i]].nr_runs; run++)
			whole &= isnan(measure->runs[run]) || number_is_whole(measure->runs[run]);
	}
	for (int i = 0; i < 2 && whole; i++)
		candidate.least_variance[i] =
			ROUNDING_VARIANCE / pow((double)row->table->sides[sides[i]].divisor, 2);
	return candidate;
}

static void candidate_release(struct candidate *candidate)
{
	array_release(&candidate->runs[0]);
	array_release(&candidate->runs[1]);
}

static bool is_constant(const struct candidate *candidate)
{
	for (int side = 0; side < 2; side++)
		array_for_each(value, &candidate->runs[side])
			if (*value != array_last(&candidate->runs[0]))
				return false;
	return true;
}

static struct sample_summary summarise(const run_values *runs, double least_variance)
{
	struct accum accum = { 0 };

	array_for_each(value, runs)
		accum_add(&accum, *value, false);
	return (struct sample_summary){ (double)accum.count, (double)accum_mean(&accum),
					fmax(pow((double)accum_stdev(&accum), 2), least_variance) };
}

/* Tests each candidate, with one correction for them all. Returns how many pass. */
static size_t test_all(const struct trial *trial, candidate_list *candidates)
{
	double *p = must_calloc(candidates->nr, sizeof(*p));
	size_t nr_passing = 0;

	for (size_t i = 0; i < candidates->nr; i++) {
		struct candidate *candidate = &candidates->at[i];
		struct sample_summary before =
			summarise(&candidate->runs[0], candidate->least_variance[0]);
		struct sample_summary after =
			summarise(&candidate->runs[1], candidate->least_variance[1]);

		candidate->welch = welch_test(before, after);
		candidate->before = before.mean;
		candidate->after = after.mean;
		p[i] = candidate->welch.p;
	}
	adjust_benjamini_hochberg(p, candidates->nr);
	for (size_t i = 0; i < candidates->nr; i++) {
		struct candidate *candidate = &candidates->at[i];

		candidate->passes =
			p[i] <= trial->rules.alpha &&
			differs_by(candidate->before, candidate->after, trial->rules.min_change);
		nr_passing += candidate->passes;
	}
	free(p);
	return nr_passing;
}

static enum verdict verdict_of_pass(const struct trial *trial, const struct candidate *candidate)
{
	const struct row *row = candidate->row;
	enum direction direction = trial->table->metric.direction;

	if (direction == NO_DIRECTION ||
	    (row->key && !row_measure(row, trial->pair.base, trial->pair.scope) !=
				 !row_measure(row, trial->pair.variant, trial->pair.scope)))
		return VERDICT_CHANGED;
	return (candidate->after > candidate->before) == (direction == LOWER_IS_BETTER)
		       ? VERDICT_WORSE
		       : VERDICT_BETTER;
}

static void apply_first_test(struct trial *trial, candidate_list *candidates)
{
	test_all(trial, candidates);
	array_for_each(candidate, candidates) {
		*trial_judgement(trial, candidate->row) = (struct judgement){
			.verdict = candidate->passes ? verdict_of_pass(trial, candidate)
						     : VERDICT_NOISE,
			.p = candidate->welch.p,
			.error = candidate->welch.error,
			.before = candidate->before,
			.after = candidate->after,
			.df = candidate->welch.df,
		};
	}
}

/* Over the runs of both sides; 0 unless the row is in every one. */
static double steady_mean(const struct candidate *candidate)
{
	double sum = 0;

	for (int side = 0; side < 2; side++) {
		array_for_each(value, &candidate->runs[side]) {
			if (*value <= 0)
				return 0;
			sum += *value;
		}
	}
	return sum / (double)(candidate->runs[0].nr + candidate->runs[1].nr);
}

/* A run's drift is how far its typical row is from that row's mean. False if too few rows tell. */
static bool divide_by_drift(candidate_list *candidates)
{
	double *means = must_calloc(candidates->nr, sizeof(*means));
	double *ratios = must_calloc(candidates->nr, sizeof(*ratios));
	size_t nr_steady = 0;

	for (size_t i = 0; i < candidates->nr; i++)
		nr_steady += (means[i] = steady_mean(&candidates->at[i])) > 0;
	for (int side = 0; side < 2 && nr_steady >= LEAST_DRIFT_ROWS; side++) {
		for (size_t run = 0; run < candidates->at[0].runs[side].nr; run++) {
			size_t count = 0;

			for (size_t i = 0; i < candidates->nr; i++)
				if (means[i] > 0)
					ratios[count++] =
						candidates->at[i].runs[side].at[run] / means[i];
			double drift = median_of(ratios, count);

			array_for_each(candidate, candidates)
				candidate->runs[side].at[run] /= drift;
		}
	}
	free(ratios);
	free(means);
	return nr_steady >= LEAST_DRIFT_ROWS;
}

static void apply_drift_test(struct trial *trial, candidate_list *candidates)
{
	if (trial->table->metric.kind == METRIC_LEVEL || !divide_by_drift(candidates) ||
	    test_all(trial, candidates) * DRIFT_PASS_LIMIT > candidates->nr)
		return;
	array_for_each(candidate, candidates) {
		struct judgement *judgement = trial_judgement(trial, candidate->row);
		number diff = row_value(candidate->row, trial->pair.variant, trial->pair.scope) -
			      row_value(candidate->row, trial->pair.base, trial->pair.scope);

		if (candidate->passes && judgement->verdict == VERDICT_NOISE &&
		    diff * (candidate->after - candidate->before) > 0) {
			judgement->verdict = verdict_of_pass(trial, candidate);
			judgement->by_drift = true;
		}
	}
}

/* Takes over the candidate. One that never varies would only weaken the correction. */
static void admit(struct trial *trial, candidate_list *candidates, struct candidate candidate)
{
	if (!is_constant(&candidate)) {
		array_push(candidates, candidate);
		return;
	}
	*trial_judgement(trial, candidate.row) =
		(struct judgement){ VERDICT_NOISE, .p = 1, .df = INFINITY };
	candidate_release(&candidate);
}

static void candidate_list_release(candidate_list *candidates)
{
	array_for_each(candidate, candidates)
		candidate_release(candidate);
	array_release(candidates);
}

void judge_by_runs(struct trial *trial, const row_list *rows)
{
	candidate_list candidates = { 0 };

	array_for_each(row, rows)
		admit(trial, &candidates, candidate_for(trial, *row));
	apply_first_test(trial, &candidates);
	apply_drift_test(trial, &candidates);
	candidate_list_release(&candidates);
}

/* What stands for a level metric's total: each run's geometric mean of the rows that all have. */
static struct candidate geometric_means(const struct trial *trial)
{
	const struct table *table = trial->table;
	const size_t nr_runs[] = { table->sides[trial->pair.base].nr_runs,
				   table->sides[trial->pair.variant].nr_runs };
	struct candidate total = { .row = table->total };
	double nr_rows = 0;

	array_for_each(row, &table->entries) {
		struct candidate entry = candidate_for(trial, *row);

		if (entry.runs[0].nr == nr_runs[0] && entry.runs[1].nr == nr_runs[1] &&
		    steady_mean(&entry) > 0) {
			for (int side = 0; side < 2; side++) {
				array_extend(&total.runs[side], nr_runs[side]);
				for (size_t run = 0; run < nr_runs[side]; run++)
					total.runs[side].at[run] += log(entry.runs[side].at[run]);
			}
			nr_rows++;
		}
		candidate_release(&entry);
	}
	for (int side = 0; side < 2; side++)
		array_for_each(sum, &total.runs[side])
			*sum = exp(*sum / nr_rows);
	return total;
}

void judge_total_by_runs(struct trial *trial)
{
	const struct table *table = trial->table;
	struct candidate total = table->metric.kind == METRIC_LEVEL
					 ? geometric_means(trial)
					 : candidate_for(trial, table->total);
	candidate_list candidates = { 0 };

	if (total.runs[0].nr)
		admit(trial, &candidates, total);
	else
		candidate_release(&total);
	apply_first_test(trial, &candidates);
	candidate_list_release(&candidates);
}
