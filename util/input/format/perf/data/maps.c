#include "util/input/format/perf/data/maps.h"

#include <string.h>

bool address_space_map(struct address_space *space, const struct map *map)
{
	if (map->start >= map->end)
		return false;
	size_t first = array_upper_bound(&space->maps, end, map->start);
	size_t after = array_upper_bound(&space->maps, start, map->end - 1);
	size_t nr_later = space->maps.nr - after, nr_pieces = 0;
	struct map pieces[3];

	if (first < after && space->maps.at[first].start < map->start) {
		pieces[0] = space->maps.at[first];
		pieces[nr_pieces++].end = map->start;
	}
	pieces[nr_pieces++] = *map;
	if (first < after && space->maps.at[after - 1].end > map->end) {
		struct map *upper = &pieces[nr_pieces++];

		*upper = space->maps.at[after - 1];
		upper->offset += map->end - upper->start;
		upper->start = map->end;
	}
	array_reserve(&space->maps, space->maps.nr + nr_pieces);
	memmove(space->maps.at + first + nr_pieces, space->maps.at + after,
		nr_later * sizeof(*map));
	memcpy(space->maps.at + first, pieces, nr_pieces * sizeof(*map));
	space->maps.nr = first + nr_pieces + nr_later;
	return first < after;
}

const struct map *address_space_find(const struct address_space *space, uint64_t address)
{
	size_t index = array_upper_bound(&space->maps, end, address);

	if (index == space->maps.nr || space->maps.at[index].start > address)
		return NULL;
	return &space->maps.at[index];
}
