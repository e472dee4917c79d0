/* All that there is to say of one row, as lines like those of a headline. */
#ifndef UI_REPORT_DETAIL_H
#define UI_REPORT_DETAIL_H

#include "ui/report/headline.h"

/* Adds its names, its distributions in plots `width` cells wide, and its columns with formulas. */
void detail_lines(struct view *view, const struct row *row, enum scope scope, int width,
		  headline_list *out);

#endif
