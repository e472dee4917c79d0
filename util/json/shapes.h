/*
 * A writer makes its JSON records from a few templates. Two records have one shape if they differ
 * only in the letters, digits and signs of their values, so that each value lies at the same place
 * in both. Shapes remembers those that it is shown, and recognises a record without parsing it.
 * It assumes no order of keys and no spacing. A zeroed `struct shapes` knows none.
 */
#ifndef UTIL_JSON_SHAPES_H
#define UTIL_JSON_SHAPES_H

#include "util/base/arena.h"
#include "util/json/json.h"

#include <stdint.h>

#define SHAPE_BLOCK 64	     /* bytes that are judged at once, a bit for each */
#define MOST_SHAPE_BLOCKS 32 /* a longer record is not learnt */
#define SHAPE_SLOTS 17
#define SHAPE_SLACK 8 /* bytes that can be read after a record that matched */

struct shape {
	/* The reader's own. It is cleared when a record comes whose telling values differ. */
	struct shape_note {
		uint64_t era;
		uint32_t key;
		uint16_t kind;
		bool has_listed_args;
	} note;

	uint16_t len, newlines;
	struct shape_slot {
		uint16_t offset, len;
		uint8_t type;
	} slots[SHAPE_SLOTS];

	struct shape_block {
		char text[SHAPE_BLOCK];
		uint64_t fixed, telling;
	} blocks[];
};

struct shapes {
	uint32_t telling; /* a bit for each slot that a note depends on; set it first */
	struct shape **by_hash;
	size_t nr;
	struct arena storage;
};

/* What a parser found in a record. */
struct shape_draft {
	const char *start;
	uint64_t names[MOST_SHAPE_BLOCKS];
};

/* Marks a member's name that decided where a value went. */
void shape_draft_name(struct shape_draft *draft, struct span name);

/* `text` starts with the record that `draft` and `slots` describe, and may go on. */
void shapes_learn(struct shapes *shapes, struct span text, size_t len,
		  const struct shape_draft *draft, const struct json_value *slots);

/* The shape of the record that `text` starts with, valid until the next is learnt; or NULL. */
typedef struct shape *shape_matcher(struct shapes *shapes, struct span text);

shape_matcher shapes_match_portable;

/* The fastest that this CPU can run. */
shape_matcher *shapes_best_matcher(void);

static inline struct json_value shape_value(const struct shape *shape, const char *record,
					    size_t index)
{
	const struct shape_slot *slot = &shape->slots[index];

	return (struct json_value){ slot->type, { record + slot->offset, slot->len } };
}

void shapes_release(struct shapes *shapes);

#endif
