/*
 * A writer makes its JSON records from a few templates. Two records have one shape if they differ
 * only in the letters, digits and signs of their values, so that each value lies at the same place
 * in both. A `struct shapes` remembers the shapes that it has learnt, and recognises a record of
 * such a shape without parsing it. It assumes no order of keys and no spacing. A zeroed `struct
 * shapes` knows none.
 */
#ifndef UTIL_JSON_SHAPES_H
#define UTIL_JSON_SHAPES_H

#include "util/base/arena.h"
#include "util/json/json.h"

#include <stdint.h>

#define SHAPE_BLOCK 64	     /* bytes that are judged at once, a bit for each */
#define MOST_SHAPE_BLOCKS 32 /* a longer record is not learnt */
#define SHAPE_SLOTS 17
#define MOST_SIGHTINGS 32 /* that are worth handling at once */
#define SHAPE_SLACK 16	  /* bytes that can be read after a record that was sighted */

struct shape {
	uint64_t note; /* see shape_set_note() */
	uint32_t era;  /* of the note */

	uint32_t hash;
	uint32_t filled; /* a bit for each slot that has a value */
	uint16_t len, newlines;
	bool is_marked; /* the reader's own */
	struct shape_slot {
		uint16_t offset, len : 12, type : 4;
	} slots[SHAPE_SLOTS];

	struct shape_block {
		char text[SHAPE_BLOCK];
		uint64_t fixed, telling;
	} blocks[];
};

struct shapes {
	uint32_t telling; /* a bit for each slot that a note depends on; set it first */
	uint32_t era;	  /* adding to it outdates all notes */
	struct shape **by_hash;
	size_t nr, nr_places, nr_bytes;
	struct arena storage;
};

/* What seems to be a record, until it is recognised as one. */
struct sighting {
	const char *record;
	size_t newlines; /* between it and the record before */

	/* Set once it is recognised. The shape is valid until the next is learnt. */
	struct shape *shape;
	uint64_t note; /* the shape's, or 0 if that was set for other telling values */

	/* Where the record has no word characters. That is enough to find its shape. */
	uint32_t len, hash;
	uint64_t gaps[MOST_SHAPE_BLOCKS];
};

/* What a parser found in a record. */
struct shape_draft {
	const char *start;
	unsigned newlines;
	uint64_t names[MOST_SHAPE_BLOCKS];
};

/* Marks a member's name that decided where a value went. */
void shape_draft_name(struct shape_draft *draft, struct span name);

/* `text` starts with the record that `draft` and `slots` describe, and may go on. */
void shapes_learn(struct shapes *shapes, struct span text, size_t len,
		  const struct shape_draft *draft, const struct json_value *slots);

/* Several records at once cost less than one by one, since their waits for memory overlap. */
struct shape_matcher {
	const char *name;

	/*
	 * Finds up to `most` records at the start of `text`, where white space and commas may
	 * precede each, and returns how many. What is learnt later does not change them.
	 */
	size_t (*sight)(const struct shapes *shapes, struct span text, struct sighting *out,
			size_t most);

	/* Returns how many of them, from the first on, have a known shape. */
	size_t (*recognise)(struct shapes *shapes, struct sighting *sightings, size_t nr);
};

/* The matchers that this CPU can run, fastest first. A zeroed matcher ends the list. */
const struct shape_matcher *shape_matchers(void);

/* Keeps a note for later records that have this one's shape and telling values. */
void shape_set_note(const struct shapes *shapes, const struct sighting *seen, uint64_t note);

static inline struct json_value shape_value(const struct shape *shape, const char *record,
					    size_t index)
{
	const struct shape_slot *slot = &shape->slots[index];

	return (struct json_value){ slot->type, { record + slot->offset, slot->len } };
}

void shapes_release(struct shapes *shapes);

#endif
