/* The names that a column's expression can use, and their values for a row. */
#ifndef UI_COLUMN_OPERAND_H
#define UI_COLUMN_OPERAND_H

#include "ui/column/column.h"
#include "util/expr/expr.h"

struct operands {
	const struct column *column;
	const struct row *row;
};

/* An expr_resolve_fn whose context is a `struct column_type`. */
int operand_resolve(const void *context, struct span name, struct expr_variable *out,
		    struct error *err);

/* An expr_lookup_fn whose context is a `struct operands`. */
number operand_lookup(const void *context, const struct expr_variable *variable);

/* What must be kept while reading for the variable to have a value. */
enum needs operand_needs(const struct expr_variable *variable);

/* Reads a name such as "p99.9" as a quantile from 0 to 1. */
bool parse_percentile(struct span name, double *quantile);

#endif
