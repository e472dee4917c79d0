/* The lines above a table that people read in a terminal. */
#ifndef UI_REPORT_HEADER_H
#define UI_REPORT_HEADER_H

#include "ui/report/headline-list.h"
#include "ui/view/view.h"

/* With the titles of the columns, a brief header takes six lines at most. */
#define BRIEF_HEADER_LINES 5

/* Is the header at this width brief? It is full under -v, and where the width is unlimited (0). */
bool header_is_brief(const struct view *view, int width);

/*
 * Fills an empty `out` with the header of a view that has been laid out. It starts with the answer.
 * Only the first table of a report has the lines about the sides. `more` is the flag or key that
 * shows the rest.
 */
void header_lines(struct view *view, int width, bool is_first, const char *more,
		  headline_list *out);

/* Adds the answer and the two sides that the causes are about. */
void header_of_causes(const struct causes *causes, const struct view_options *options, int width,
		      headline_list *out);

#endif
