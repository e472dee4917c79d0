/* Writes an Arrow IPC file of one record batch, with columns of strings, doubles and booleans. */
#ifndef UI_EXPORT_ARROW_FILE_H
#define UI_EXPORT_ARROW_FILE_H

#include "util/base/strbuf.h"

#include <stdio.h>

/* The values are those of Arrow's own type tags. */
enum arrow_type {
	ARROW_DOUBLE = 3,
	ARROW_STRING = 5,
	ARROW_BOOLEAN = 6,
};

/* Set the first two members, and zero the rest. */
struct arrow_column {
	const char *name;
	enum arrow_type type;
	size_t length, nr_nulls;
	struct strbuf validity, offsets, values;
};

/* The text must be UTF-8. */
void arrow_add_string(struct arrow_column *column, struct span text);

/* NAN is null. */
void arrow_add_double(struct arrow_column *column, double value);
void arrow_add_boolean(struct arrow_column *column, bool value);

/* The columns must be equally long. It releases their contents. The caller checks ferror(). */
void arrow_write(FILE *out, struct arrow_column *columns, size_t nr_columns);

#endif
