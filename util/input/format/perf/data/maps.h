/* An address space: which object is mapped where. A zeroed one is empty. */
#ifndef UTIL_INPUT_FORMAT_PERF_DATA_MAPS_H
#define UTIL_INPUT_FORMAT_PERF_DATA_MAPS_H

#include "util/base/array.h"

#include <stdbool.h>
#include <stdint.h>

struct map {
	uint64_t start, end;
	uint64_t offset; /* in the object, of `start` */
	uint32_t dso;
	bool executable;
};

struct address_space {
	ARRAY(struct map) maps; /* in order, and apart */

	/* For caches: the owner gives a new, unique one when a mapped address changes meaning. */
	uint64_t version;
};

/* The new map replaces what it overlaps, as nothing records an unmapping. True if it did. */
bool address_space_map(struct address_space *space, const struct map *map);

const struct map *address_space_find(const struct address_space *space, uint64_t address);

#endif
