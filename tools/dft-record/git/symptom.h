/* The one figure that a bisection follows: a total, or a row, that got worse. */
#ifndef TOOLS_DFT_RECORD_GIT_SYMPTOM_H
#define TOOLS_DFT_RECORD_GIT_SYMPTOM_H

#include "tools/dft-record/plan.h"

/* It comes from another process, so it holds its text. A longer name is known by its start. */
struct symptom {
	char name[1024]; /* "total cycles", or "cycles of app digest"; empty if there is none */
	bool falls;	 /* as it gets worse, like a rate */
};

/* How a symptom differs between the sides of a folder. */
struct symptom_change {
	bool is_worse; /* for a total, also if one of its rows is */
	bool is_unclear;
	bool allows_why;
	double percent; /* of the mean; NAN if a side lacks the row */
};

/* In the first table that has something worse: its total, or else the row that changed most. */
int symptom_find(const struct plan *plan, struct symptom *symptom, struct error *err);

/*
 * `contrasts` gets (new - old) / (new + old) for the first `nr_rounds`, with the sign that makes
 * worse positive. The machine's speed in a round cancels out, and no outlier weighs more than 1.
 */
int symptom_measure(const struct plan *plan, const struct symptom *symptom,
		    struct symptom_change *change, double *contrasts, size_t nr_rounds,
		    struct error *err);

#endif
