/* The summary column: an entry in words, as rapidsmpf's report has them. */
#ifndef UI_COLUMN_WORDING_H
#define UI_COLUMN_WORDING_H

#include "ui/column/column.h"

void finish_summary(struct cell *cell, const struct column *column, const struct row *row);

#endif
