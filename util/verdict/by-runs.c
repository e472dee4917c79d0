#include "util/verdict/by-runs.h"

#include "util/base/alloc.h"
#include "util/stats/inference.h"

#include <math.h>

/* The variance of rounding to a whole number. */
#define ROUNDING_VARIANCE (1.0 / 12)

/* With this many runs a side, logarithms add false alarms and find nothing more. */
#define RUNS_WITHOUT_LOGARITHMS 5

/* Roughly, a critical t is twice the normal one at this many degrees of freedom. */
#define FEW_DEGREES 4

#define LEAST_DRIFT_ROWS 5

/* If more than one row in this many passes without the drift, the drift is itself a change. */
#define DRIFT_PASS_LIMIT 5

/* One row's values in each run of the baseline and of the variant. */
struct candidate {
	const struct row *row;
	run_values runs[2];
	double least_variance[2];

	/* The outcome of the latest test. */
	struct t_test test;
	bool of_logarithms; /* which is then the unit of its error */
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
		candidate.runs[i] = row_runs(row, sides[i], trial->pair.scope);
		for (size_t run = 0; run < row->table->sides[sides[i]].nr_runs; run++) {
			double sum = row_in_run(row, sides[i], trial->pair.scope, run);

			whole &= isnan(sum) || number_is_whole(sum);
		}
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

static void candidate_list_release(candidate_list *candidates)
{
	array_for_each(candidate, candidates)
		candidate_release(candidate);
	array_release(candidates);
}

static candidate_list candidate_list_copy(const candidate_list *candidates)
{
	candidate_list copy = { 0 };

	array_for_each(candidate, candidates) {
		array_push(&copy, *candidate);
		for (int side = 0; side < 2; side++) {
			array_last(&copy).runs[side] = (run_values){ 0 };
			array_for_each(value, &candidate->runs[side])
				array_push(&array_last(&copy).runs[side], *value);
		}
	}
	return copy;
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

	struct sample_summary summary = { (double)accum.count, (double)accum_mean(&accum),
					  fmax(pow((double)accum_stdev(&accum), 2),
					       least_variance) };

	accum_release(&accum);
	return summary;
}

static bool is_positive(const struct candidate *candidate)
{
	for (int side = 0; side < 2; side++)
		array_for_each(value, &candidate->runs[side])
			if (*value <= 0)
				return false;
	return true;
}

/* Sets `test` and `of_logarithms`. `before` and `after` are set already. */
typedef void test_fn(struct candidate *candidate);

static void test_values(struct candidate *candidate)
{
	candidate->of_logarithms = false;
	candidate->test = welch_test(summarise(&candidate->runs[0], candidate->least_variance[0]),
				     summarise(&candidate->runs[1], candidate->least_variance[1]));
}

static struct sample_summary summarise_logarithms(const struct candidate *candidate, int side)
{
	double mean = side ? candidate->after : candidate->before;
	run_values logarithms = { 0 };

	array_for_each(value, &candidate->runs[side])
		array_push(&logarithms, log(*value));

	struct sample_summary summary =
		summarise(&logarithms, candidate->least_variance[side] / (mean * mean));

	array_release(&logarithms);
	return summary;
}

/* Times vary by factors, so a side that is far slower spreads as far, and hides its own change. */
static void test_logarithms(struct candidate *candidate)
{
	candidate->of_logarithms = is_positive(candidate);
	if (candidate->of_logarithms)
		candidate->test = pooled_t_test(summarise_logarithms(candidate, 0),
						summarise_logarithms(candidate, 1));
	else
		test_values(candidate);
}

/* What slowed both runs of a pair leaves their ratio alone. */
static void test_pairs(struct candidate *candidate)
{
	const run_values *runs = candidate->runs;
	bool by_ratio = is_positive(candidate);
	double scale = by_ratio ? candidate->after : 1;
	run_values differences = { 0 };

	for (size_t i = 0; i < runs[0].nr; i++)
		array_push(&differences, by_ratio ? log(runs[1].at[i] / runs[0].at[i])
						  : runs[1].at[i] - runs[0].at[i]);

	candidate->of_logarithms = by_ratio;
	candidate->test = paired_t_test(summarise(
		&differences,
		(candidate->least_variance[0] + candidate->least_variance[1]) / (scale * scale)));
	array_release(&differences);
}

static bool matters(const struct trial *trial, double before, double after)
{
	return differs_by(before, after, trial->rules.min_change) &&
	       fabs(after - before) >= trial->table->least_change;
}

/* Tests each candidate, with one correction for them all. Returns how many pass. */
static size_t test_all(const struct trial *trial, candidate_list *candidates, test_fn *test)
{
	double *p = must_calloc(candidates->nr, sizeof(*p));
	size_t nr_passing = 0;

	for (size_t i = 0; i < candidates->nr; i++) {
		struct candidate *candidate = &candidates->at[i];

		candidate->before = summarise(&candidate->runs[0], 0).mean;
		candidate->after = summarise(&candidate->runs[1], 0).mean;
		test(candidate);
		p[i] = candidate->test.p;
	}
	adjust_benjamini_hochberg(p, candidates->nr);
	for (size_t i = 0; i < candidates->nr; i++) {
		struct candidate *candidate = &candidates->at[i];

		candidate->passes = p[i] <= trial->rules.alpha &&
				    matters(trial, candidate->before, candidate->after);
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

static struct sensitivity sensitivity_of(const struct candidate *candidate)
{
	double unit = candidate->of_logarithms ? 1 : fabs(candidate->before);

	return (struct sensitivity){ candidate->test.error / unit, candidate->test.df,
				     candidate->of_logarithms };
}

static void apply_first_test(struct trial *trial, candidate_list *candidates, test_fn *test)
{
	test_all(trial, candidates, test);
	array_for_each(candidate, candidates) {
		*trial_judgement(trial, candidate->row) = (struct judgement){
			.verdict = candidate->passes ? verdict_of_pass(trial, candidate)
						     : VERDICT_NOISE,
			.p = candidate->test.p,
			.error = candidate->test.error *
				 (candidate->of_logarithms ? candidate->after : 1),
			.df = candidate->test.df,
			.before = candidate->before,
			.after = candidate->after,
			.nr_tested = (double)candidates->nr,
			.keenest = sensitivity_of(candidate),
		};
	}
}

/* An error that rests on few degrees of freedom must be exceeded by far more. */
static bool is_keener(struct sensitivity a, struct sensitivity b)
{
	return a.error * (1 + FEW_DEGREES / a.df) < b.error * (1 + FEW_DEGREES / b.df);
}

/* After a further test: its passes count where they agree in direction with the plain means. */
static void accept_passes(struct trial *trial, const candidate_list *candidates, enum caveat caveat)
{
	array_for_each(candidate, candidates) {
		struct judgement *judgement = trial_judgement(trial, candidate->row);

		if (is_keener(sensitivity_of(candidate), judgement->keenest))
			judgement->keenest = sensitivity_of(candidate);
		/* The keenest test would pass a row that stood still while the others moved. */
		if (caveat == CAVEAT_DRIFT_AND_LOGARITHMS &&
		    !matters(trial, judgement->before, judgement->after))
			continue;
		if (candidate->passes && judgement->verdict == VERDICT_NOISE &&
		    (judgement->after - judgement->before) *
				    (candidate->after - candidate->before) >
			    0) {
			judgement->verdict = verdict_of_pass(trial, candidate);
			judgement->caveat = caveat;
		}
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

static void apply_test_without_drift(struct trial *trial, candidate_list *steadied, test_fn *test,
				     enum caveat caveat)
{
	if (test_all(trial, steadied, test) * DRIFT_PASS_LIMIT <= steadied->nr)
		accept_passes(trial, steadied, caveat);
}

/* Pairs need a run on each side for every round. */
static bool is_paired(const struct trial *trial, const candidate_list *candidates)
{
	array_for_each(candidate, candidates)
		if (candidate->runs[0].nr != candidate->runs[1].nr)
			return false;
	return trial->rules.paired;
}

static void apply_tests(struct trial *trial, candidate_list *candidates)
{
	const struct table_side *sides = trial->table->sides;
	bool paired = is_paired(trial, candidates);
	bool has_few_runs = MIN(sides[trial->pair.base].nr_runs,
				sides[trial->pair.variant].nr_runs) < RUNS_WITHOUT_LOGARITHMS;

	apply_first_test(trial, candidates, paired ? test_pairs : test_values);
	if (paired)
		return;

	/* A row gets the caveat of the first test that passes it, so those on values come first. */
	candidate_list steadied = candidate_list_copy(candidates);
	bool has_drift = trial->table->metric.kind != METRIC_LEVEL && divide_by_drift(&steadied);

	if (has_drift)
		apply_test_without_drift(trial, &steadied, test_values, CAVEAT_DRIFT);
	if (has_few_runs) {
		test_all(trial, candidates, test_logarithms);
		accept_passes(trial, candidates, CAVEAT_LOGARITHMS);
	}
	if (has_drift && has_few_runs)
		apply_test_without_drift(trial, &steadied, test_logarithms,
					 CAVEAT_DRIFT_AND_LOGARITHMS);
	candidate_list_release(&steadied);
}

/* Takes over the candidate. One that never varies would only weaken the correction. */
static void admit(struct trial *trial, candidate_list *candidates, struct candidate candidate)
{
	if (!is_constant(&candidate)) {
		array_push(candidates, candidate);
		return;
	}
	*trial_judgement(trial, candidate.row) =
		(struct judgement){ VERDICT_NOISE,
				    .p = 1,
				    .df = INFINITY,
				    .nr_tested = 1,
				    .before = array_last(&candidate.runs[0]),
				    .after = array_last(&candidate.runs[0]) };
	candidate_release(&candidate);
}

void judge_by_runs(struct trial *trial, const row_list *rows)
{
	candidate_list candidates = { 0 };

	array_for_each(row, rows)
		admit(trial, &candidates, candidate_for(trial, *row));
	apply_tests(trial, &candidates);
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
	apply_tests(trial, &candidates);
	candidate_list_release(&candidates);
}
