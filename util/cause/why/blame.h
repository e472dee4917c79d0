/* Gives each sampled stack to the edited function that best accounts for it, if any does. */
#ifndef UTIL_CAUSE_WHY_BLAME_H
#define UTIL_CAUSE_WHY_BLAME_H

#include "util/cause/why/samples.h"

/* A claim this strong comes from a frame on the stack itself, close to where the time was spent. */
#define DIRECT_CLAIM 0.55

/*
 * The strength that a changed function can claim if it is near the code on a stack, but is not on
 * the stack.
 */
#define NEIGHBOURS_CLAIM 0.6

struct claim {
	uint32_t function; /* NO_ID if no edited function has one */
	double strength;   /* from 0 to 1 */
	uint32_t node;	  /* the node of the function's frame; NO_ID if the stack lost that frame */
	bool by_old_call; /* its line changed, but made this call before the edit too */
};

struct blame {
	struct claim claim;

	/* Another edited function on the stack that may as well be to blame, if there is one. */
	struct claim rival;
	bool holds;    /* no changed function off the stack has a better claim */
	uint32_t spot; /* the innermost function that is not foreign, or else the innermost */
};

/* Returns a blame for each node of the stacks. The caller frees the array. */
struct blame *blame_stacks(const struct samples *samples, const struct program *program);

/* How much an edit of this kind counts. */
double edit_weight(enum edit edit);

#endif
