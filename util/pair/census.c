#include "util/pair/census.h"

struct tally *census_of(struct census *census, const char *first, const char *second)
{
	const char *names[] = { first, second };
	size_t id = dict_intern(&census->things, BYTES_OF(names));

	array_extend(&census->tallies, (id + 1) * census->nr_sides);
	return &census->tallies.at[id * census->nr_sides];
}

void tally_distinct(struct tally *tally, const char *member)
{
	if (tally->last != member)
		tally->count++;
	tally->last = member;
}

void census_release(struct census *census)
{
	dict_release(&census->things);
	array_release(&census->tallies);
}
