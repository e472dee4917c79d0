/*
 * A writer makes its JSON records from a few templates. Shapes remembers those that it is shown, as
 * a tree of the fixed text between the values, and splits a record that follows one without
 * parsing it. It assumes no order of keys and no spacing. A zeroed `struct shapes` knows none.
 */
#ifndef UTIL_INPUT_SHAPES_H
#define UTIL_INPUT_SHAPES_H

#include "util/base/arena.h"
#include "util/input/json.h"

#include <stdint.h>

#define SHAPE_TEXT 32 /* one vector */
#define MOST_MARKS 64 /* a record with more values is not learnt */
#define NO_SLOT UINT8_MAX

/* What follows a step's fixed text. */
enum shape_part {
	PART_NOTHING,
	PART_STRING,
	PART_WORD,
	PART_NESTED, /* an object or array, as one value */
	PART_OPENED, /* the start of an object whose members are values of their own */
	PART_CLOSED, /* its end */
	PART_END,
};

/* A part of a record, as a parser found it. */
struct shape_mark {
	enum shape_part part;
	struct span text; /* for PART_OPENED and PART_CLOSED, the bracket */
	uint8_t slot;	  /* where its value goes, or NO_SLOT */
};

struct shape_step {
	char text[SHAPE_TEXT];
	uint32_t text_mask; /* a bit for each byte of it that is used */
	uint8_t len, newlines, part, slot;
	uint8_t usual_len, streak; /* of its value, and how often in a row */
	struct shape_step *next;   /* the first that may follow */
	struct shape_step *other;  /* the one to try in its place */
};

struct shapes {
	struct shape_step *first;
	size_t nr_steps;
	struct arena storage;
};

/* `marks` are those of all of `record`, in order. Past a limit it learns no more. */
void shapes_learn(struct shapes *shapes, struct span record, const struct shape_mark *marks,
		  size_t nr_marks);

/*
 * If the text at `json` has a known shape, fills its slots and steps over it. Otherwise it leaves
 * `json` alone, and the slots in any state.
 */
typedef bool shape_matcher(struct shapes *shapes, struct json *json, struct json_value *slots);

shape_matcher shapes_match_scalar;

/* The fastest that this CPU can run. */
shape_matcher *shapes_best_matcher(void);

void shapes_release(struct shapes *shapes);

#endif
