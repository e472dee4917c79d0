/*
 * Where the code of a function is on the side that lacks it. `side` is the one that has it, so each
 * test serves a change and its reverse. Each adds to `out` only if it is sure, and returns a
 * constant that says why; otherwise NULL.
 */
#ifndef UTIL_CAUSE_FAMILIES_EVIDENCE_H
#define UTIL_CAUSE_FAMILIES_EVIDENCE_H

#include "util/cause/families/lineup.h"

/* The functions that call `part` on its side, and hold its code on the other. */
const char *find_hosts(struct lineup *lineup, struct function *part, int side, function_list *out);

/* The two or more functions, which only the other side has, that `whole` is divided into. */
const char *find_pieces(struct lineup *lineup, struct function *whole, int side,
			function_list *out);

#endif
