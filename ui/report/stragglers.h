/* Words for a split into more sides than a table can show. */
#ifndef UI_REPORT_STRAGGLERS_H
#define UI_REPORT_STRAGGLERS_H

#include "ui/view/options.h"

/*
 * If there are many sides, adds remarks that name the sides which differ most from the rest. Unless
 * the options have a pair already, it sets their pair to the most typical side and the least
 * typical.
 */
void lead_with_stragglers(struct table *table, const char *field, struct view_options *options);

#endif
