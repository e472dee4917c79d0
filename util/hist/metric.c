#include "util/hist/metric.h"

bool metric_same(const struct metric *a, const struct metric *b)
{
	return !strcmp(a->name, b->name) && !strcmp(a->unit, b->unit) && a->kind == b->kind;
}

struct metric metric_copy(const struct metric *metric, struct arena *arena)
{
	struct metric copy = *metric;

	copy.name = arena_copy(arena, span_of(metric->name));
	copy.unit = arena_copy(arena, span_of(metric->unit));
	return copy;
}

const char *record_noun(enum record_kind kind)
{
	static const char *const nouns[] = {
		[RECORD_STACK] = "stack",
		[RECORD_SAMPLE] = "sample",
		[RECORD_CALL] = "call",
		[RECORD_RUN] = "run",
	};

	return nouns[kind];
}
