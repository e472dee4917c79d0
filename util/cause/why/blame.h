/* Gives each sampled stack to the edited function that best accounts for it, if any does. */
#ifndef UTIL_CAUSE_WHY_BLAME_H
#define UTIL_CAUSE_WHY_BLAME_H

#include "util/cause/why/samples.h"

/* A claim of this strength or more rests on the stack itself, with little between. */
#define DIRECT_CLAIM 0.55

/* What a changed function can claim by being near to the code on a stack, but not on it. */
#define NEIGHBOURS_CLAIM 0.6

struct claim {
	uint32_t function; /* NO_ID if no edited function has one */
	double strength;   /* from 0 to 1 */
	uint32_t node;	   /* of its frame; NO_ID if the stack lost that */
};

struct blame {
	struct claim claim;
	bool holds;    /* no changed function off the stack has a better claim */
	uint32_t spot; /* the innermost function that is not foreign, or else the innermost */
};

/* One for each node of the stacks. The caller frees them. */
struct blame *blame_stacks(const struct samples *samples, const struct program *program);

/* How much an edit of this kind counts. */
double edit_weight(enum edit edit);

#endif
