/*
 * An edited function can grow only because it is called more often. That shows in its edited
 * caller, whose own time grows in step.
 */
#ifndef UTIL_CAUSE_WHY_BYSTANDERS_H
#define UTIL_CAUSE_WHY_BYSTANDERS_H

#include "util/cause/why/charges.h"

/* Marks such functions in the program, so that their callers are charged. Returns whether any is.
 */
bool bystanders_find(struct program *program, const struct samples *samples,
		     const struct charges *charges);

#endif
