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
	if (!regex_can_fill(pattern, equals + 1)) {
		regex_free(pattern);
		return error_set(err, "'%s' refers to a group that its pattern does not have",
				 rule);
	}
	char *copy = must_strdup(rule);

	array_push(aliases, (struct alias){ pattern, copy, copy + (equals + 1 - rule) });
	return 0;
}

const struct alias *alias_list_apply(const alias_list *aliases, struct span name,
				     struct strbuf *out)
{
	array_for_each(alias, aliases) {
		if (regex_search(alias->pattern, name, NULL)) {
			regex_fill(alias->pattern, name, alias->name, out);
			return alias;
		}
	}
	return NULL;
}

void alias_list_release(alias_list *aliases)
{
	array_for_each(alias, aliases) {
		regex_free(alias->pattern);
		free(alias->rule);
	}
	array_release(aliases);
}
