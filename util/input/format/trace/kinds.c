#include "util/input/format/trace/kinds.h"

#include "util/base/alloc.h"

#include <endian.h>

#define LONGEST_NAME (MOST_SHAPE_BLOCKS * SHAPE_BLOCK + 2 * SHAPE_SLACK)
#define RECENT_BITS 14

/* The name of a kind starts with its filled slots, and that of a part of one with this. */
static const uint32_t part_mark = UINT32_MAX;

/* A part of a kind, by a short value. Finding it here takes one wait for memory, and not three. */
struct kind_part {
	struct part_key {
		uint64_t whole_and_type, text[2];
	} key;
	uint64_t kind;
};

static uint64_t number_of(struct kinds *kinds, struct span name)
{
	if (dict_size(&kinds->names) == MOST_KINDS) {
		kinds->nr_forgotten += MOST_KINDS;
		dict_release(&kinds->names);
	}
	return 1 + kinds->nr_forgotten + dict_intern(&kinds->names, name);
}

/* A value is copied in whole steps, which is faster than to its very end. */
static char *add_value(char *out, const struct sighting *seen, size_t slot)
{
	struct json_value value = shape_value(seen->shape, seen->record, slot);

	*out++ = (char)value.type;
	for (size_t done = 0; done < value.text.len; done += SHAPE_SLACK)
		memcpy(out + done, value.text.at + done, SHAPE_SLACK);
	out[value.text.len] = '\0';
	return out + value.text.len + 1;
}

static uint64_t kind_of(struct kinds *kinds, const struct sighting *seen, uint32_t telling)
{
	uint32_t filled = seen->shape->filled;
	char name[LONGEST_NAME];
	char *end = mempcpy(name, &filled, sizeof(filled));

	for (uint32_t slots = filled & telling; slots; slots &= slots - 1)
		end = add_value(end, seen, (size_t)__builtin_ctz(slots));
	return number_of(kinds, span_between(name, end));
}

void kinds_find(struct kinds *kinds, const struct shapes *shapes, struct sighting *known, size_t nr)
{
	for (struct sighting *seen = known; seen < known + nr; seen++) {
		if (seen->note)
			continue;
		seen->note = kind_of(kinds, seen, shapes->telling);
		shape_set_note(shapes, seen, seen->note);
	}
}

static uint64_t part_of(struct kinds *kinds, const struct sighting *seen, size_t slot)
{
	char name[LONGEST_NAME];
	char *end = mempcpy(name, &part_mark, sizeof(part_mark));

	end = mempcpy(end, &seen->note, sizeof(seen->note));
	return number_of(kinds, span_between(name, add_value(end, seen, slot)));
}

/* The first `len` of the eight bytes at `at`, followed by zeros, which no value has. */
static uint64_t first_bytes(const char *at, size_t len)
{
	uint64_t word;

	memcpy(&word, at, sizeof(word));
	/* Two shifts, since one by all 64 bits would be undefined. */
	return le64toh(word) & (((uint64_t)1 << 4 * len << 4 * len) - 1);
}

/* Where the record's part may be among the recent ones, or NULL if its value is too long. */
static struct kind_part *recent_place(const struct kinds *kinds, const struct sighting *seen,
				      size_t slot, struct part_key *key)
{
	struct json_value value = shape_value(seen->shape, seen->record, slot);
	size_t head = MIN(value.text.len, sizeof(key->text[0]));

	if (value.text.len > sizeof(key->text))
		return NULL;
	key->whole_and_type = seen->note << 8 | value.type;
	key->text[0] = first_bytes(value.text.at, head);
	key->text[1] = first_bytes(value.text.at + head, value.text.len - head);
	uint64_t hash = (key->whole_and_type * GOLDEN_RATIO + key->text[0]) * GOLDEN_RATIO;

	return &kinds->recent[(hash + key->text[1]) * GOLDEN_RATIO >> (64 - RECENT_BITS)];
}

void kinds_divide(struct kinds *kinds, size_t slot, struct sighting *known, size_t nr)
{
	struct kind_part *places[MOST_SIGHTINGS];
	struct part_key keys[MOST_SIGHTINGS];

	if (!kinds->recent)
		kinds->recent = must_calloc(1 << RECENT_BITS, sizeof(*kinds->recent));
	for (size_t i = 0; i < nr; i++) {
		places[i] = recent_place(kinds, &known[i], slot, &keys[i]);
		__builtin_prefetch(places[i]);
	}
	for (size_t i = 0; i < nr; i++) {
		struct kind_part *part = places[i];

		if (part && memcmp(&part->key, &keys[i], sizeof(keys[i])) != 0)
			*part = (struct kind_part){ keys[i], part_of(kinds, &known[i], slot) };
		known[i].note = part ? part->kind : part_of(kinds, &known[i], slot);
	}
}

void kinds_release(struct kinds *kinds)
{
	dict_release(&kinds->names);
	free(kinds->recent);
	*kinds = (struct kinds){ 0 };
}
