/* What a test made of one row's change. */
#ifndef UTIL_VERDICT_JUDGEMENT_H
#define UTIL_VERDICT_JUDGEMENT_H

#include <math.h>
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

/* What a reader should know of how a verdict came about. */
enum caveat {
	CAVEAT_NONE,
	CAVEAT_DRIFT,	   /* it passed only once each run was divided by the machine's drift */
	CAVEAT_LOGARITHMS, /* it passed only on logarithms */
	CAVEAT_DRIFT_AND_LOGARITHMS,
	CAVEAT_SYMBOLS,	  /* it passed, but one side lacks the symbols of its object */
	CAVEAT_TRUNCATED, /* it passed, but stacks that were cut short account for that */
	NR_CAVEATS,
};

/* How finely a test could see. */
struct sensitivity {
	double error; /* as a part of the baseline's value, or of the logarithm of the ratio */
	double df;
	bool of_logarithms;
};

struct judgement {
	enum verdict verdict;
	enum caveat caveat;
	double p;		    /* uncorrected; NAN if there was no test */
	double error;		    /* the standard error of the difference of values; or NAN */
	double df;		    /* of that error; infinite for counts */
	double before, after;	    /* what was tested, which for a total may be a geometric mean */
	double nr_tested;	    /* the rows that shared the correction */
	struct sensitivity keenest; /* the most sensitive test that could have passed the row */
};

#define UNTESTED ((struct judgement){ .p = NAN, .error = NAN, .keenest.error = NAN })

/* Half the width of the 95% interval of the difference of values, or NAN. */
double judgement_margin(const struct judgement *judgement);

const char *verdict_name(enum verdict verdict);

static inline bool verdict_is_significant(enum verdict verdict)
{
	return verdict > VERDICT_NOISE;
}

#endif
