#include "util/pair/alias.h"

#include "util/base/alloc.h"

int alias_list_add(alias_list *aliases, const char *rule, struct error *err)
{
	const char *equals = strrchr(rule, '=');

	if (!equals || equals == rule || !equals[1])
		return error_set(err, "'%s' is not of the form REGEX=NAME", rule);
	struct regex *pattern = regex_compile(span_between(rule, equals), err);

	if (!pattern)
		return -1;
	array_push(aliases, (struct alias){ pattern, must_strdup(equals + 1) });
	return 0;
}

const char *alias_list_find(const alias_list *aliases, struct span name)
{
	array_for_each(alias, aliases)
		if (regex_search(alias->pattern, name, NULL))
			return alias->name;
	return NULL;
}

void alias_list_release(alias_list *aliases)
{
	array_for_each(alias, aliases) {
		regex_free(alias->pattern);
		free(alias->name);
	}
	array_release(aliases);
}
