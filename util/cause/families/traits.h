/*
 * Traits are what can be compared of two functions whose names differ: the operations in their
 * code, their callers or callees, or the words of their names. A set holds an amount of each.
 */
#ifndef UTIL_CAUSE_FAMILIES_TRAITS_H
#define UTIL_CAUSE_FAMILIES_TRAITS_H

#include "util/cause/families/lineup.h"

/* Zeroed, it is empty. */
struct traits {
	struct dict names;
	ARRAY(double) amounts; /* by id in `names` */
	double total;
};

/*
 * Adds what each instruction does, without its registers. Jumps and plain moves do not count, since
 * they change with the surroundings. `in_order` also adds each operation with the one before it.
 */
void traits_add_code(struct traits *traits, const struct listing *listing /* or NULL */,
		     const char *own_name, bool in_order);

/*
 * Adds the names of the function's callers or callees, each with its cost. Recursion does not
 * count.
 */
void traits_add_calls(struct traits *traits, const struct lineup *lineup,
		      const struct function *function, int side, enum relation relation);

/*
 * Adds the words of a name such as ns::read_fileHeader(int), each with the name's scope. A name of
 * another form adds nothing.
 */
void traits_add_words(struct traits *traits, const char *name);

/* Subtracts the amount that `other` has of each trait. */
void traits_subtract(struct traits *traits, const struct traits *other);

double traits_amount(const struct traits *traits, const char *name);

/* The amount that both have. */
double traits_in_common(const struct traits *a, const struct traits *b);

/* How much of `part` is in `whole`, from 0 to 1. */
double traits_within(const struct traits *part, const struct traits *whole);

/* How much of the two is in both, from 0 to 1. */
double traits_likeness(const struct traits *a, const struct traits *b);

void traits_release(struct traits *traits);

#endif
