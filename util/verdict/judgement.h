/* What a test made of one row's change. */
#ifndef UTIL_VERDICT_JUDGEMENT_H
#define UTIL_VERDICT_JUDGEMENT_H

#include <stdbool.h>

/* From the least to the most alarming. */
enum verdict {
	VERDICT_UNTESTED,
	VERDICT_NOISE,
	VERDICT_BETTER,
	VERDICT_SUSPECT,
	VERDICT_CHANGED,
	VERDICT_WORSE,
};

struct judgement {
	enum verdict verdict;
	bool by_drift;	      /* it passed only once each run was divided by the machine's drift */
	double p;	      /* uncorrected; NAN if there was no test */
	double error;	      /* the standard error of the difference of values; or NAN */
	double before, after; /* what was tested, which for a total may be a geometric mean */
	double df;	      /* of that error; infinite for counts */
};

/* Half the width of the 95% interval of the difference of values, or NAN. */
double judgement_margin(const struct judgement *judgement);

const char *verdict_name(enum verdict verdict);

static inline bool verdict_is_significant(enum verdict verdict)
{
	return verdict > VERDICT_NOISE;
}

#endif
