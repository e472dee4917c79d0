/* Which table and sides the search for causes is about, and whether it is worth a second reading.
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

/* Has a variant a binary that is another build of one of the baseline's? */
bool sides_differ_in_code(const side_list *sides);

/* Did something get worse, in runs that can be read again at little cost? */
bool culprit_is_worth_seeking(const struct answer *answer, const struct question *question,
			      const struct sources *sources);

#endif
