/* The report as JSON: each row with every registered column that has a field, unrounded. */
#ifndef UI_EXPORT_JSON_H
#define UI_EXPORT_JSON_H

#include "ui/column/view.h"

#include <stdio.h>

/* The caller checks ferror(). */
void export_json(FILE *out, const struct comparison *comparison, struct table *const *tables,
		 size_t nr_tables, const struct view_options *options);

#endif
