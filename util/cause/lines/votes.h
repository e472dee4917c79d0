/*
 * Works out which old source line became which new one, without reading the sources. It uses the
 * lines of the instructions that were paired.
 */
#ifndef UTIL_CAUSE_LINES_VOTES_H
#define UTIL_CAUSE_LINES_VOTES_H

#include "util/cause/spot.h"
#include "util/code/align-edits.h"

/* Zeroed, it is empty. */
struct line_votes {
	struct dict files; /* base names */
	struct dict lines[2], ballots;
	ARRAY(struct line_tally) tallies[2]; /* by id in `lines` */
	ARRAY(uint32_t) counts;		     /* by id in `ballots` */
	ARRAY(struct line_anchor) anchors;
};

/* Counts the instructions of one routine. */
void line_votes_add(struct line_votes *votes, const struct build_pair *pair,
		    const struct listing *const listings[2], const struct edits *edits);

/* Call it after the last routine. */
void line_votes_close(struct line_votes *votes);

/* The number that a line of the new build had in the old one, or 0 if it had none. */
int line_votes_former(const struct line_votes *votes, struct source_line line);

void line_votes_release(struct line_votes *votes);

#endif
