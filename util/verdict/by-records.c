#include "util/verdict/by-records.h"

#include "util/stats/inference.h"

#include <math.h>

#define LEAST_CHANGE 0.10
#define LEAST_EFFECT_SIZE 0.5

/* A sum that changed by this factor is suspect, whatever the spread of its calls. */
#define HUGE_FACTOR 2

/* So is one that changed through calls this many times as long as the other side's longest. */
#define STALL_FACTOR 5

/* Either must be this much of the total. */
#define LEAST_PART 0.01

/* The rows from which the machine's drift is estimated. */
#define STEADY_SAMPLES 30
#define LEAST_STEADY_ROWS 5

static const struct accum *pooled(const struct trial *trial, const struct row *row, size_t side)
{
	return row_pooled(row, side, trial->pair.scope);
}

/* What one record adds to a side's value for each unit that it measures. */
static double weight_of(const struct trial *trial, size_t side)
{
	const struct table_side *own = &trial->table->sides[side];

	return (double)(1 / (own->nr_runs * own->divisor));
}

/* What one sample adds to a side's value, on average. */
static double sample_value(const struct trial *trial, size_t side)
{
	const struct accum *total = pooled(trial, trial->table->total, side);

	return (double)(accum_sum(total) / total->count) * weight_of(trial, side);
}

/* The variant's samples for each of the baseline's, in a row that did not change. */
static double expected_ratio(const struct trial *trial)
{
	ARRAY(double) ratios = { 0 };
	double ratio =
		sample_value(trial, trial->pair.base) / sample_value(trial, trial->pair.variant);

	array_for_each(row, &trial->rows) {
		/* Of inclusive costs, every caller of a regression would vote that it is normal. */
		uint64_t before = row_pooled(*row, trial->pair.base, SCOPE_SELF)->count;
		uint64_t after = row_pooled(*row, trial->pair.variant, SCOPE_SELF)->count;

		if (MIN(before, after) >= STEADY_SAMPLES)
			array_push(&ratios, (double)after / (double)before);
	}
	if (ratios.nr >= LEAST_STEADY_ROWS)
		ratio = median_of(ratios.at, ratios.nr);
	array_release(&ratios);
	return ratio;
}

static bool changed_enough(const struct trial *trial, double before, double after)
{
	return differs_by(before, after, fmax(LEAST_CHANGE, trial->rules.min_change));
}

/* Completes a row's judgement, which has had one test. */
static void add_values(struct trial *trial, const struct row *row)
{
	struct judgement *judgement = trial_judgement(trial, row);

	judgement->before = (double)row_value(row, trial->pair.base, trial->pair.scope);
	judgement->after = (double)row_value(row, trial->pair.variant, trial->pair.scope);
	judgement->keenest =
		(struct sensitivity){ judgement->error / fabs(judgement->before), judgement->df };
	judgement->nr_tested = 1;
}

void judge_by_samples(struct trial *trial)
{
	struct side_pair pair = trial->pair;
	double ratio = expected_ratio(trial);
	ARRAY(double) p = { 0 };
	row_list rows = { 0 };

	array_for_each(row, &trial->rows) {
		double before = (double)pooled(trial, *row, pair.base)->count;
		double after = (double)pooled(trial, *row, pair.variant)->count;
		double z = (after - ratio * before) / sqrt(ratio * (before + after));

		if (!isfinite(z))
			continue;
		*trial_judgement(trial, *row) = (struct judgement){
			.verdict = VERDICT_NOISE,
			.p = normal_p(z),
			.error = hypot(sqrt(before) * sample_value(trial, pair.base),
				       sqrt(after) * sample_value(trial, pair.variant)),
			.df = INFINITY,
		};
		add_values(trial, *row);
		array_push(&rows, *row);
		array_push(&p, normal_p(z));
	}
	adjust_holm(p.at, p.nr);
	for (size_t i = 0; i < rows.nr; i++) {
		struct judgement *judgement = trial_judgement(trial, rows.at[i]);

		judgement->nr_tested = (double)rows.nr;
		if (p.at[i] <= trial->rules.alpha &&
		    changed_enough(trial, judgement->before, judgement->after))
			judgement->verdict = VERDICT_SUSPECT;
	}
	array_release(&rows);
	array_release(&p);
}

static struct sample_summary summarise(const struct accum *calls)
{
	return (struct sample_summary){ (double)calls->count, (double)accum_mean(calls),
					pow((double)accum_stdev(calls), 2) };
}

static struct judgement judge_calls(const struct trial *trial, const struct row *row)
{
	struct sample_summary before = summarise(pooled(trial, row, trial->pair.base));
	struct sample_summary after = summarise(pooled(trial, row, trial->pair.variant));
	double weights[] = { weight_of(trial, trial->pair.base),
			     weight_of(trial, trial->pair.variant) };
	struct judgement judgement = { VERDICT_NOISE, .p = NAN, .error = NAN };
	bool suspect = changed_enough(trial, before.count * weights[0], after.count * weights[1]);

	if (!isnan(before.variance) && !isnan(after.variance)) {
		struct t_test welch = welch_test(before, after);
		double spread = sqrt((before.variance + after.variance) / 2);

		judgement.p = welch.p;
		judgement.df = welch.df;
		/* The error of the sum is known only while the number of calls stays put. */
		if (!suspect)
			judgement.error = hypot(weights[0] * sqrt(before.count * before.variance),
						weights[1] * sqrt(after.count * after.variance));
		suspect |= changed_enough(trial, before.mean, after.mean) &&
			   welch.p < trial->rules.alpha &&
			   fabs(after.mean - before.mean) > LEAST_EFFECT_SIZE * spread;
	}
	if (suspect)
		judgement.verdict = VERDICT_SUSPECT;
	return judgement;
}

static double sum_of_squares(const struct accum *calls)
{
	struct sample_summary summary = summarise(calls);

	return summary.count * pow(summary.mean, 2) +
	       fmax((summary.count - 1) * summary.variance, 0);
}

/*
 * The least that the stalls among `slow` add up to; 0 if there are none. No call adds more to the
 * sum of squares than its length times the longest, so that sum bounds them without a list of
 * calls.
 */
static double stalled_time(const struct accum *slow, const struct accum *usual)
{
	double longest = (double)accum_max(slow);

	if (!(longest >= STALL_FACTOR * accum_max(usual)))
		return 0;
	return fmax(longest, (sum_of_squares(slow) - sum_of_squares(usual)) / longest);
}

/* A few long calls widen the spread as much as they move the mean, so no t-test sees them. */
static bool is_glaring(const struct trial *trial, const struct row *row)
{
	struct side_pair pair = trial->pair;
	bool grew =
		row_value(row, pair.variant, pair.scope) > row_value(row, pair.base, pair.scope);
	size_t high = grew ? pair.variant : pair.base, low = grew ? pair.base : pair.variant;
	number less = row_value(row, low, pair.scope), more = row_value(row, high, pair.scope);
	double stalled = stalled_time(pooled(trial, row, high), pooled(trial, row, low)) *
			 weight_of(trial, high);

	return more > less &&
	       more - less >= LEAST_PART * row_value(trial->table->total, low, SCOPE_SELF) &&
	       (more >= HUGE_FACTOR * less || 2 * stalled >= more - less);
}

void judge_by_calls(struct trial *trial)
{
	array_for_each(row, &trial->rows) {
		if (!trial_is_large(trial, *row))
			continue;
		*trial_judgement(trial, *row) = judge_calls(trial, *row);
		add_values(trial, *row);
		if (is_glaring(trial, *row))
			trial_judgement(trial, *row)->verdict = VERDICT_SUSPECT;
	}
}
