/*
 * A bystander is an edited function that costs more only because it is called more often. The sign
 * of this is an edited caller whose self time grows in step.
 */
#ifndef UTIL_CAUSE_WHY_BYSTANDERS_H
#define UTIL_CAUSE_WHY_BYSTANDERS_H

#include "util/cause/why/charges.h"

/*
 * Marks the bystanders, so that their callers are charged instead. Returns whether there are any.
 */
bool bystanders_find(struct program *program, const struct samples *samples,
		     const struct charges *charges);

#endif
