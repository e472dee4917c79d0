/*
 * Says whether a row's change is real. Verdicts are a property of a table and a pair of its sides:
 * no view changes them. Documentation/verdicts.md gives the rules and their measured error rates.
 */
#ifndef UTIL_VERDICT_VERDICT_H
#define UTIL_VERDICT_VERDICT_H

#include "util/compare/table.h"

/* With fewer runs a side, no change is called worse or better. */
#define RUNS_FOR_A_VERDICT 3

/* From the least to the most alarming. */
enum verdict {
	VERDICT_UNTESTED,
	VERDICT_NOISE,
	VERDICT_BETTER,
	VERDICT_SUSPECT,
	VERDICT_CHANGED,
	VERDICT_WORSE,
};

/* The shares are fractions. */
struct verdict_rules {
	double alpha;
	double min_change;
	double min_share; /* of a side's total, below which a row is not tested */
};

#define DEFAULT_VERDICT_RULES ((struct verdict_rules){ 0.05, 0.05, 0.01 })

struct judgement {
	enum verdict verdict;
	bool by_drift; /* it passed only once each run was divided by the machine's drift */
	double p;      /* uncorrected; NAN if there was no test */
	double error;  /* the standard error of the difference of values; or NAN */
	double df;     /* of that error; infinite for counts */
};

struct side_pair {
	size_t base, variant;
	enum scope scope;
};

/* For an entry or a total; other rows are untested. The first call judges the whole table. */
struct judgement row_judgement(const struct row *row, struct side_pair pair);

/* Half the width of the 95% interval of the difference of values, or NAN. */
double judgement_margin(const struct judgement *judgement);

/* Over the runs, of which each side needs two; otherwise NAN. */
double row_mann_whitney_p(const struct row *row, struct side_pair pair);

const char *verdict_name(enum verdict verdict);

static inline bool verdict_is_significant(enum verdict verdict)
{
	return verdict > VERDICT_NOISE;
}

/* Frees the judgements that a table has kept. */
void trial_free(struct trial *trial);

#endif
