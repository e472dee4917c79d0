/* A spot is an address in a binary. If a run was read with addresses, its keys name spots. */
#ifndef UTIL_CAUSE_SPOT_H
#define UTIL_CAUSE_SPOT_H

#include "util/code/routine.h"
#include "util/hist/field.h"

/* It has no padding, so BYTES_OF() makes a key of it. */
struct spot {
	struct binary *binary;
	uint64_t address;
};

/* The spot that a key names. Its binary is NULL if the key has no address. */
struct spot spot_of_key(const struct run *run, const struct key_layout *layout, uint32_t key);

struct span key_value(const struct run *run, const struct key_layout *layout, uint32_t key,
		      int field);

/* Adds each spot of the side's runs to a set. */
void spots_gather(struct dict *spots, const struct side *side, const struct key_layout *layout);
struct spot spots_at(const struct dict *spots, uint32_t id);

/* The index of the instruction that the address is in, if the listing has its symbol; or NO_ID. */
uint32_t listing_index_at(const struct listing *listing, uint64_t address);

/* How many bytes two paths have in common at their ends, if their base names are equal; else 0. */
size_t paths_agreement(const char *a, const char *b);

#endif
