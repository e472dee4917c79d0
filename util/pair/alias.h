/* An alias gives one name to all the names that match a pattern, so that they share a row. */
#ifndef UTIL_PAIR_ALIAS_H
#define UTIL_PAIR_ALIAS_H

#include "util/base/array.h"
#include "util/expr/regex.h"

struct alias {
	struct regex *pattern;
	char *rule;	  /* as it was given */
	const char *name; /* the end of that, in which \1 is the first capture */
};

typedef ARRAY(struct alias) alias_list;

/* Adds a rule of the form REGEX=NAME, which is split at its last '='. */
int alias_list_add(alias_list *aliases, const char *rule, struct error *err);

/* The first alias whose pattern occurs in `name`, or NULL. Adds the name that it gives. */
const struct alias *alias_list_apply(const alias_list *aliases, struct span name,
				     struct strbuf *out);

void alias_list_release(alias_list *aliases);

#endif
