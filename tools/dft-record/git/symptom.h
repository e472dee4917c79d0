/* The one figure that a bisection follows: a total, or a row, that got worse. */
#ifndef TOOLS_DFT_RECORD_GIT_SYMPTOM_H
#define TOOLS_DFT_RECORD_GIT_SYMPTOM_H

#include "tools/dft-record/plan.h"

/*
 * A symptom is copied from another process, so the name is an array. A name that is too long for
 * the array is matched by its start.
 */
struct symptom {
	char name[1024]; /* "total cycles", or "cycles of app digest"; empty if there is none */
	bool falls;	 /* the figure falls as it gets worse, like a rate */
};

/* How a symptom differs between the sides of a folder. */
struct symptom_change {
	bool is_worse; /* for a total, also if one of its rows is */
	bool is_unclear;
	bool allows_why;
	double percent; /* of the mean; NAN if a side lacks the row */
};

/*
 * Picks the symptom from the first table in which something is worse. The symptom is the total if
 * that is worse, or else the row that changed most.
 */
int symptom_find(const struct plan *plan, struct symptom *symptom, struct error *err);

/*
 * Fills `change`. For each of the first `nr_rounds`, `contrasts` gets (new - old) / (new + old),
 * with the sign chosen so that worse is positive. In this ratio the machine's speed during the
 * round cancels out, and no outlier weighs more than 1.
 */
int symptom_measure(const struct plan *plan, const struct symptom *symptom,
		    struct symptom_change *change, double *contrasts, size_t nr_rounds,
		    struct error *err);

#endif
