/*
 * Arithmetic over named variables: numbers, + - * /, parentheses, abs() and sqrt(). One
 * expression gives both a value and the formula that explains it, so the two cannot disagree.
 *
 * Integers stay exact until a division or an overflow of 64 bits; from there on the arithmetic
 * is that of doubles.
 */
#ifndef UTIL_EXPR_EXPR_H
#define UTIL_EXPR_EXPR_H

#include "util/base/error.h"
#include "util/base/number.h"

struct expr;

/* What a name stands for, in the caller's own terms. */
struct expr_variable {
	int group;
	int member;
	double parameter;
};

/* Recognises a name. Returns 0, or -1 with err set. */
typedef int expr_resolve_fn(const void *context, struct span name, struct expr_variable *out,
			    struct error *err);

/* The variable's value, or NAN if it is absent. */
typedef number expr_lookup_fn(const void *context, const struct expr_variable *variable);

struct expr_result {
	number value;	       /* NAN if a variable is absent, or if the result is undefined */
	const char *undefined; /* why there is no value although every variable has one */
};

/* Returns NULL with err set, and a caret in the message, if `source` is not valid. */
struct expr *expr_compile(const char *source, expr_resolve_fn *resolve, const void *context,
			  struct error *err);

struct expr_result expr_evaluate(const struct expr *expr, expr_lookup_fn *lookup,
				 const void *context);

/* Adds the source with each variable's number in its place; nothing if one is absent. */
bool expr_explain(const struct expr *expr, expr_lookup_fn *lookup, const void *context,
		  struct strbuf *out);

/* Is it more than one name or number? */
bool expr_has_arithmetic(const struct expr *expr);

/* The variables in order of appearance; NULL past the last. */
const struct expr_variable *expr_variable(const struct expr *expr, size_t index);

void expr_free(struct expr *expr);

#endif
