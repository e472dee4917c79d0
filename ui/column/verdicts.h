/* The cells and the headline that show verdicts. */
#ifndef UI_COLUMN_VERDICTS_H
#define UI_COLUMN_VERDICTS_H

#include "ui/report/headline.h"

/* For the `finish` of column types. */
void finish_verdict(struct cell *cell, const struct column *column, const struct row *row);
void finish_interval(struct cell *cell, const struct column *column, const struct row *row);
void finish_p(struct cell *cell, const struct column *column, const struct row *row);
void finish_u_test(struct cell *cell, const struct column *column, const struct row *row);

/* Adds what a reader must know to weigh the view's verdicts, if anything. */
void headline_verdict_advice(const struct view *view, bool is_first, headline_list *out);

/* Adds the verdict of each variant's total, if there is one, and returns its tone. */
enum tone describe_total_verdicts(const struct view *view, const struct table *table,
				  enum tone untested, struct strbuf *out);

#endif
