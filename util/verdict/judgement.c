#include "util/verdict/judgement.h"

#include "util/stats/inference.h"

#include <math.h>

#define INTERVAL_ALPHA 0.05
#define NORMAL_CRITICAL 1.959963984540054

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = {
		[VERDICT_UNTESTED] = "untested", [VERDICT_NOISE] = "noise",
		[VERDICT_BETTER] = "better",	 [VERDICT_SUSPECT] = "suspect",
		[VERDICT_CHANGED] = "changed",	 [VERDICT_WORSE] = "worse",
	};

	return names[verdict];
}

double judgement_margin(const struct judgement *judgement)
{
	if (isnan(judgement->error))
		return NAN;
	return judgement->error * (isinf(judgement->df)
					   ? NORMAL_CRITICAL
					   : student_t_critical(INTERVAL_ALPHA, judgement->df));
}
