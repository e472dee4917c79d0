#include "util/hist/metric.h"

#include <strings.h>

const char *metric_meaning(const struct metric *metric)
{
	return metric->meaning ? metric->meaning : metric->name;
}

bool metric_same(const struct metric *a, const struct metric *b)
{
	return !strcmp(metric_meaning(a), metric_meaning(b)) && !strcmp(a->unit, b->unit) &&
	       a->kind == b->kind;
}

struct metric metric_copy(const struct metric *metric, struct arena *arena)
{
	struct metric copy = *metric;

	copy.name = arena_copy(arena, span_of(metric->name));
	copy.meaning = arena_copy(arena, span_of(metric_meaning(metric)));
	copy.unit = arena_copy(arena, span_of(metric->unit));
	return copy;
}

const char *record_noun(enum record_kind kind)
{
	static const char *const nouns[] = {
		[RECORD_STACK] = "stack", [RECORD_SAMPLE] = "sample", [RECORD_CALL] = "call",
		[RECORD_RUN] = "run",	  [RECORD_WAIT] = "wait",
	};

	return nouns[kind];
}

bool is_io_category(struct span cat)
{
	return cat.len == 5 &&
	       (!strncasecmp(cat.at, "POSIX", 5) || !strncasecmp(cat.at, "STDIO", 5));
}
