/* The cells that show verdicts. */
#ifndef UI_COLUMN_VERDICTS_H
#define UI_COLUMN_VERDICTS_H

#include "ui/column/column.h"

/* For the `finish` of column types. */
void finish_verdict(struct cell *cell, const struct column *column, const struct row *row);
void finish_interval(struct cell *cell, const struct column *column, const struct row *row);
void finish_p(struct cell *cell, const struct column *column, const struct row *row);
void finish_u_test(struct cell *cell, const struct column *column, const struct row *row);

extern const struct footnote drift_note;

enum tone tone_of_verdict(enum verdict verdict);

#endif
