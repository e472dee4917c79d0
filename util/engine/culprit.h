/*
 * Chooses the table and the sides whose causes are sought, and decides whether the search is worth
 * reading the runs again.
 */
#ifndef UTIL_ENGINE_CULPRIT_H
#define UTIL_ENGINE_CULPRIT_H

#include "util/engine/answer.h"
#include "util/engine/inquiry.h"

/* Fills the answer's causes. `runs` are its sides, by the inquiry's detailed key. */
int culprit_find(struct answer *answer, const struct inquiry *inquiry,
		 const struct sources *sources, const side_list *runs, struct error *err);

/* Takes over the causes and the further warnings of another comparison of the same runs. */
void culprit_take(struct comparison *to, struct comparison *from);

/* Did any variant run a different build of one of the baseline's binaries? */
bool sides_differ_in_code(const side_list *sides);

enum culprit_prospect {
	CULPRIT_NONE,
	CULPRIT_AT_HAND,    /* a second reading is possible, and quick or sure to be worth it */
	CULPRIT_ON_REQUEST, /* a trace grew, but it is large, a pipe or a summary */
};

/* For an answer that did not look for causes: is there a change to explain, and at what cost? */
enum culprit_prospect culprit_prospect(const struct answer *answer, const struct question *question,
				       const struct sources *sources);

#endif
