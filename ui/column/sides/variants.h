/*
 * Columns that sum up all the variants, for a table that has no room for a column for each. Their
 * verdicts are corrected for the number of variants, like the gate's verdicts.
 */
#ifndef UI_COLUMN_SIDES_VARIANTS_H
#define UI_COLUMN_SIDES_VARIANTS_H

#include "ui/column/column.h"

void *prepare_strip(const struct column *column, const struct table *table);
void finish_strip(struct cell *cell, const struct column *column, const struct row *row);

/* Adds what the signs of a strip mean in this table. */
void strip_legend(const struct table *table, const struct style *style, struct strbuf *out);

/* A row's gravest variant has the most alarming verdict and, among equals, the largest diff. */
void finish_gravest(struct cell *cell, const struct column *column, const struct row *row);
void finish_gravest_diff(struct cell *cell, const struct column *column, const struct row *row);
void finish_gravest_change(struct cell *cell, const struct column *column, const struct row *row);
void finish_gravest_verdict(struct cell *cell, const struct column *column, const struct row *row);

#endif
