/* The looser forms of a name, each of which leaves out something that can differ between builds. */
#ifndef UTIL_PAIR_LOOSEN_H
#define UTIL_PAIR_LOOSEN_H

#include "util/expr/regex.h"
#include "util/pair/rule.h"

/* Which of the names that have one form get one name. */
enum reach {
	REACH_UNIQUE,	  /* those left over, if each side has only one */
	REACH_LEFTOVERS,  /* all that are left over */
	REACH_PAIRED_TOO, /* also those that paired, since that may have been by chance */
};

struct loosening {
	enum pair_rule rule;
	unsigned edits;
	enum reach reach;
	/* If set, the step applies only if some sides have such a name and others have none. */
	bool (*is_dialect)(const char *name);
};

/* In the order in which to try them. One without edits ends the list. */
extern const struct loosening loosenings[];

#define MOST_EDITS 16

/* A zeroed one is ready. */
struct loosener {
	struct regex *patterns[MOST_EDITS];
	struct strbuf texts[2];
};

/* Points at `name` if the step cannot change it. Otherwise it holds until the next call. */
struct span loosen(struct loosener *loosener, const struct loosening *step, const char *name);

/* False only if no step can pair another name with this one, or with these NUL-separated ones. */
bool may_be_loosened(struct span names);

void loosener_release(struct loosener *loosener);

#endif
