/* The summary column: an entry in words. */
#ifndef UI_COLUMN_SUMMARY_H
#define UI_COLUMN_SUMMARY_H

#include "ui/column/column.h"

void finish_summary(struct cell *cell, const struct column *column, const struct row *row);

#endif
