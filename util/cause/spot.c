#include "util/cause/spot.h"

struct span key_value(const struct run *run, const struct key_layout *layout, uint32_t key,
		      int field)
{
	int place = key_layout_find(layout, field);

	return place < 0 ? span_of("") : hist_key_field(run_key(run, key), (size_t)place);
}

struct spot spot_of_key(const struct run *run, const struct key_layout *layout, uint32_t key)
{
	struct span address = key_value(run, layout, key, FIELD_ADDRESS);
	const struct object *object =
		address.len ? objects_find(&run->objects, key_value(run, layout, key, FIELD_DSO))
			    : NULL;

	return object ? (struct spot){ object->binary, strtoull(address.at, NULL, 16) }
		      : (struct spot){ 0 };
}

void spots_gather(struct dict *spots, const struct side *side, const struct key_layout *layout)
{
	array_for_each(run, &side->runs) {
		array_for_each(key, &run->keys) {
			struct spot spot = spot_of_key(run, layout, *key);

			if (spot.binary)
				dict_add(spots, BYTES_OF(spot));
		}
	}
}

struct spot spots_at(const struct dict *spots, uint32_t id)
{
	struct spot spot;

	memcpy(&spot, dict_key(spots, id).at, sizeof(spot));
	return spot;
}

/* The parts of a routine are not in order of address. */
uint32_t listing_index_at(const struct listing *listing, uint64_t address)
{
	const struct instruction *all = listing->instructions.at;
	uint32_t best = NO_ID;

	for (uint32_t i = 0; i < listing->instructions.nr; i++)
		if (all[i].address <= address &&
		    (best == NO_ID || all[i].address > all[best].address))
			best = i;
	return best;
}

size_t paths_agreement(const char *a, const char *b)
{
	size_t len_a = strlen(a), len_b = strlen(b), shared = 0;

	while (shared < MIN(len_a, len_b) && a[len_a - 1 - shared] == b[len_b - 1 - shared])
		shared++;
	return strcmp(basename(a), basename(b)) ? 0 : shared;
}
