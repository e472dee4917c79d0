/* Puts what is known of an edited function into a cause, which outlives the binaries. */
#ifndef UTIL_CAUSE_WHY_DESCRIBE_H
#define UTIL_CAUSE_WHY_DESCRIBE_H

#include "util/cause/why/charges.h"

struct evidence {
	struct edit_search *search;
	const struct samples *samples;
	const struct charges *charges;
};

/* Fills in the cause's names, place and changed lines, and where its time is spent. */
void describe_cause(struct cause *cause, const struct evidence *evidence, uint32_t function,
		    struct arena *strings);

/* Sorts the list, and keeps the few entries that matter. */
void spending_trim(spending_list *list);

#endif
