/* What a browser says about a view as a whole. Text that is added to a strbuf is not escaped. */
#ifndef UI_REPORT_ABOUT_H
#define UI_REPORT_ABOUT_H

#include "ui/report/headline.h"

const char *about_metric(const struct view *view);

/* Adds the metric and the options that shape the rows: "cycles, self, callers  by diff". */
void about_options(const struct view *view, struct strbuf *out);

/* Is any stack more than one frame deep, in the table that view_table_with_stacks() gives? */
bool about_has_callers(const struct view *view);

size_t about_nr_warnings(const struct view *view);

/* Adds the warnings, each side with its paths and facts, the totals and the footer. */
void about_sides(const struct view *view, headline_list *out);

#endif
