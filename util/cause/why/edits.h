/*
 * Finds the source functions that were edited, within the routines whose code changed. A diff of
 * the sources is the best evidence. Without sources, or if only a macro changed, the instructions
 * are compared instead.
 */
#ifndef UTIL_CAUSE_WHY_EDITS_H
#define UTIL_CAUSE_WHY_EDITS_H

#include "util/cause/why/diffs.h"

/* Set `program`, and zero the rest. */
struct edit_search {
	struct program *program;
	struct diffs diffs;
	struct dict seen;
	ARRAY(struct put_off_routine) put_off;
	ARRAY(struct met_routine) routines; /* in order of meeting */
};

/* Marks the edited functions of a routine in the program. Asking again costs nothing. */
void edits_examine(struct edit_search *search, struct build_pair *builds,
		   const struct routine_pair *routine);

/* Notes a routine, by an address in it, for edits_catch_up() to examine. */
void edits_put_off(struct edit_search *search, struct build_pair *builds, int side,
		   uint64_t address, uint32_t function);

/* Examines the put-off routines of the `chosen` functions, or all of them if `chosen` is NULL. */
void edits_catch_up(struct edit_search *search, const bool *chosen);

/*
 * Examines what the routines of the chosen functions call, and notes those calls. If `chosen` is
 * NULL, it follows every routine that it meets, up to a limit.
 */
void edits_follow_calls(struct edit_search *search, const bool *chosen, size_t nr_chosen);

/* The diff of the file in which a side defines a function, or NULL. */
const struct file_diff *edits_diff(struct edit_search *search, const struct function *function,
				   int side);

/*
 * Of the function's changed lines, the one nearest to a side's line. It is numbered as in the new
 * file, even if it was removed. 0 if the function has none.
 */
int edits_nearest(struct edit_search *search, const struct function *function, int side, int line);

void edit_search_release(struct edit_search *search);

#endif
