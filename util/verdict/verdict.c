#include "util/verdict/verdict.h"

#include "util/compare/nets.h"
#include "util/stats/inference.h"
#include "util/verdict/blind-spots.h"
#include "util/verdict/by-records.h"
#include "util/verdict/by-runs.h"
#include "util/verdict/spread.h"

#include <math.h>

/* A change of less than this part of the total does not matter, whatever it is of its row. */
#define NEGLIGIBLE_SHARE 0.01

/* A resolution is a change that would be found this often. */
#define POWER 0.8

#define MOST_ADVISED_RUNS 100

/* A level metric has a row only in the runs that measured it. */
static size_t nr_runs_of(const struct row *row, size_t side)
{
	if (row->table->metric.kind == METRIC_LEVEL && row->role != ROW_TOTAL)
		return row_pooled(row, side, SCOPE_SELF)->count;
	return row->table->sides[side].nr_runs;
}

static bool has_runs(const struct row *row, struct side_pair pair, size_t least)
{
	return nr_runs_of(row, pair.base) >= least && nr_runs_of(row, pair.variant) >= least;
}

static void judge(struct trial *trial)
{
	const struct table *table = trial->table;
	size_t nr_runs = MIN(table->sides[trial->pair.base].nr_runs,
			     table->sides[trial->pair.variant].nr_runs);
	row_list rows = { 0 };

	trial->rows = table_outer_rows(table, trial->of_nets ? &table->nets : &(row_list){ 0 });
	if (nr_runs >= RUNS_FOR_A_VERDICT) {
		array_for_each(row, &trial->rows)
			if (has_runs(*row, trial->pair, RUNS_FOR_A_VERDICT) &&
			    trial_is_large(trial, *row))
				array_push(&rows, *row);
		judge_by_runs(trial, &rows);
		judge_total_by_runs(trial);
	} else if (nr_runs && table->metric.records == RECORD_SAMPLE) {
		judge_by_samples(trial);
	} else if (nr_runs && table->metric.records == RECORD_CALL) {
		judge_by_calls(trial);
	}
	if (nr_runs)
		discount_blind_spots(trial);
	array_for_each(row, &trial->rows)
		trial->has_caveats |= trial_result(trial, *row).caveat != CAVEAT_NONE;
	array_release(&rows);
	array_release(&trial->rows);
}

static const struct trial *trial_for(struct table *table, struct side_pair pair, bool of_nets,
				     double alpha)
{
	struct trial *trial = table->trials;

	while (trial && (trial->pair.base != pair.base || trial->pair.variant != pair.variant ||
			 trial->pair.scope != pair.scope || trial->of_nets != of_nets ||
			 trial->rules.alpha != alpha))
		trial = trial->next;
	if (trial)
		return trial;
	trial = arena_alloc(&table->storage, sizeof(*trial));
	*trial = (struct trial){ table->trials, table, pair, table->comparison->rules, of_nets };
	trial->rules.alpha = alpha;
	trial->nr_rows = table->all_rows.nr;
	trial->by_row = arena_alloc(&table->storage, trial->nr_rows * sizeof(struct judgement *));
	judge(trial);
	return table->trials = trial;
}

static struct judgement judgement_at(const struct row *row, struct side_pair pair, double alpha)
{
	if (row->links && row->links->judgement)
		return *row->links->judgement;
	if (row->links && row->links->principal)
		row = row->links->principal;
	if (!row_has_runs(row))
		return UNTESTED;
	return trial_result(trial_for(row->table, pair, row_is_net(row), alpha), row);
}

struct judgement row_judgement(const struct row *row, struct side_pair pair)
{
	return judgement_at(row, pair, row->table->comparison->rules.alpha);
}

bool row_is_unremarkable(const struct row *row, struct side_pair pair)
{
	enum verdict verdict = row_judgement(row, pair).verdict;
	double alpha = row->table->comparison->rules.alpha;

	if (verdict != VERDICT_UNTESTED || row->role != ROW_ENTRY || !row_has_runs(row) ||
	    row->table->history)
		return verdict == VERDICT_NOISE;
	return !trial_is_large(trial_for(row->table, pair, false, alpha), row);
}

bool table_may_have_caveats(struct table *table, struct side_pair pair)
{
	double alpha = table->comparison->rules.alpha;

	/* The rows of a history were judged as they were made. */
	return table->history || trial_for(table, pair, false, alpha)->has_caveats ||
	       (table->nets.nr && trial_for(table, pair, true, alpha)->has_caveats);
}

/* The largest of many changes owes something to chance: the error that one in so many reaches. */
static bool matters_among(const struct row *row, struct side_pair pair, size_t nr_variants)
{
	const struct verdict_rules *rules = &row->table->comparison->rules;
	struct judgement judgement = row_judgement(row, pair);

	/* Neither a duet nor a suspect row was judged by how its runs spread. */
	if (rules->paired || judgement.verdict == VERDICT_SUSPECT)
		return true;

	double luck =
		student_t_critical(1 / (double)nr_variants, INFINITY) * typical_error(row, pair);

	/* In proportion to the smaller value, so that a row that vanished always matters. */
	return fabs(judgement.after - judgement.before) >=
	       rules->min_change * fabs(judgement.before) +
		       luck * fmin(fabs(judgement.before), fabs(judgement.after));
}

enum verdict row_verdict_among(const struct row *row, struct side_pair pair, size_t nr_variants)
{
	enum verdict verdict = row_judgement(row, pair).verdict;
	double alpha = row->table->comparison->rules.alpha / (double)nr_variants;

	if (nr_variants == 1 || !verdict_is_significant(verdict))
		return verdict;
	if (verdict_is_significant(judgement_at(row, pair, alpha).verdict) &&
	    matters_among(row, pair, nr_variants))
		return verdict;
	return VERDICT_NOISE;
}

bool row_is_unclear_among(const struct row *row, struct side_pair pair, size_t nr_variants)
{
	return row_is_unclear(row, pair) ||
	       row_verdict_among(row, pair, nr_variants) != row_judgement(row, pair).verdict;
}

bool row_is_unclear(const struct row *row, struct side_pair pair)
{
	const struct table *table = row->table;
	struct judgement judgement = row_judgement(row, pair);

	if (judgement.verdict != VERDICT_NOISE)
		return false;

	double matters = fmax(table->comparison->rules.min_change * fabs(judgement.before),
			      (double)table->least_change);

	if (row->role != ROW_TOTAL && table->metric.kind != METRIC_LEVEL)
		matters =
			fmax(matters, NEGLIGIBLE_SHARE * (double)row_value(table->total, pair.base,
									   SCOPE_SELF));
	return !(fabs(judgement.after - judgement.before) + judgement_margin(&judgement) <=
		 matters);
}

double row_resolution(const struct row *row, struct side_pair pair)
{
	const struct verdict_rules *rules = &row->table->comparison->rules;
	struct judgement judgement = row_judgement(row, pair);
	struct sensitivity test = judgement.keenest;

	if (!isfinite(test.error))
		return NAN;

	/* The observed change must be beyond both of these, as the only real one among the rows. */
	double threshold =
		fmax(student_t_critical(rules->alpha / judgement.nr_tested, test.df) * test.error,
		     test.of_logarithms ? log1p(rules->min_change) : rules->min_change);
	double change = threshold + student_t_critical(2 * (1 - POWER), test.df) * test.error;

	return 100 * (test.of_logarithms ? expm1(change) : change);
}

size_t row_runs_to_settle(const struct row *row, struct side_pair pair)
{
	const struct table *table = row->table;
	const struct verdict_rules *rules = &table->comparison->rules;
	struct judgement judgement = row_judgement(row, pair);
	double change = fabs(judgement.after - judgement.before);
	double matters =
		fmax(rules->min_change * fabs(judgement.before), (double)table->least_change);
	size_t now = MIN(nr_runs_of(row, pair.base), nr_runs_of(row, pair.variant));

	/* To pass, a change must stand out from nothing; to be noise, from one that matters. */
	double gap = change >= matters ? change : matters - change;
	double alpha = change >= matters ? rules->alpha / judgement.nr_tested : rules->alpha;
	double reach =
		student_t_critical(alpha, INFINITY) + student_t_critical(2 * (1 - POWER), INFINITY);
	double needed = ceil((double)now * pow(reach * judgement.error / gap, 2));

	return needed <= MOST_ADVISED_RUNS ? MAX((size_t)needed + 2, now + 2) : 0;
}

double row_mann_whitney_p(const struct row *row, struct side_pair pair)
{
	run_values before = row_runs(row, pair.base, pair.scope),
		   after = row_runs(row, pair.variant, pair.scope);
	double p = before.nr > 1 && after.nr > 1
			   ? mann_whitney_p(before.at, before.nr, after.at, after.nr)
			   : NAN;

	array_release(&before);
	array_release(&after);
	return p;
}
