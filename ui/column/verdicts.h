/* The cells that show verdicts. */
#ifndef UI_COLUMN_VERDICTS_H
#define UI_COLUMN_VERDICTS_H

#include "ui/column/column.h"

/* For the `finish` of column types. */
void finish_verdict(struct cell *cell, const struct column *column, const struct row *row);
void finish_interval(struct cell *cell, const struct column *column, const struct row *row);
void finish_conclusive(struct cell *cell, const struct column *column, const struct row *row);
void finish_resolution(struct cell *cell, const struct column *column, const struct row *row);
void finish_p(struct cell *cell, const struct column *column, const struct row *row);
void finish_u_test(struct cell *cell, const struct column *column, const struct row *row);

#define UNCLEAR "unclear"

/* By enum caveat. */
extern const struct footnote caveat_notes[NR_CAVEATS];

/* The name of the row's verdict. In a style for people, noise that is not conclusive is UNCLEAR. */
const char *row_verdict_word(const struct row *row, struct side_pair pair,
			     const struct style *style);

enum tone tone_of_verdict(enum verdict verdict);

#endif
