#include "util/compare/causes.h"

const struct cause *causes_sure(const struct causes *causes, const struct table *table,
				struct side_pair pair)
{
	bool applies = causes->table == table && causes->pair.base == pair.base &&
		       causes->pair.variant == pair.variant;

	return applies && causes->is_sure ? causes->list.at : NULL;
}

void causes_release(struct causes *causes)
{
	array_for_each(cause, &causes->list) {
		array_release(&cause->spent);
		array_release(&cause->lines);
		array_release(&cause->path);
	}
	array_release(&causes->list);
	array_release(&causes->unchanged);
	strlist_release(&causes->advice);
	arena_release(&causes->strings);
}
