/*
 * Finds where a function's code went, on the side that lacks the function. `side` is the side that
 * has the function, so each test works for a change and for its reverse. If a test is sure, it adds
 * to `out` and returns a constant string that gives the reason. Otherwise it returns NULL.
 */
#ifndef UTIL_CAUSE_FAMILIES_EVIDENCE_H
#define UTIL_CAUSE_FAMILIES_EVIDENCE_H

#include "util/cause/families/lineup.h"

/* Finds the functions that call `part` on `side`, and contain its code on the other side. */
const char *find_hosts(struct lineup *lineup, struct function *part, int side, function_list *out);

/* Finds the two or more functions that `whole` is divided into, which only the other side has. */
const char *find_pieces(struct lineup *lineup, struct function *whole, int side,
			function_list *out);

#endif
