/* The columns that every report can have. */
#ifndef UI_COLUMN_BUILTIN_H
#define UI_COLUMN_BUILTIN_H

#include "ui/column/column.h"

/* In the order of the help and of JSON. The last has no name. */
extern const struct column_type builtin_columns[];

/* Choosing this column shows the formula of each computed column beside that column. */
#define FORMULA_COLUMN "formula"

static inline bool column_type_is_formula(const struct column_type *type)
{
	return !strcmp(type->name, FORMULA_COLUMN);
}

#endif
