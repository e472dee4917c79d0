/* The looser forms of a name, each of which leaves out something that can differ between builds. */
#ifndef UTIL_PAIR_LOOSEN_H
#define UTIL_PAIR_LOOSEN_H

#include "util/expr/regex.h"
#include "util/pair/rule.h"

/* Among the names that have the same looser form, which ones are given one name. */
enum reach {
	REACH_UNIQUE,	  /* the unpaired names, if each side has only one */
	REACH_LEFTOVERS,  /* all the unpaired names */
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

/*
 * Returns the looser form, valid until the next call. If the step cannot change `name`, the result
 * points at `name` itself.
 */
struct span loosen(struct loosener *loosener, const struct loosening *step, const char *name);

/*
 * A quick test of one name, or of several separated by NULs. False means that no step can pair any
 * of them with another name.
 */
bool may_be_loosened(struct span names);

void loosener_release(struct loosener *loosener);

#endif
