/* --split with more sides than a table can show. */
#ifndef TOOLS_DFT_DIFF_SPLIT_H
#define TOOLS_DFT_DIFF_SPLIT_H

#include "ui/view/options.h"

/* If there are many sides, gives the most typical and the furthest from the rest. */
bool split_choose_pair(const struct table *table, struct side_pair *pair);

/*
 * If there are many sides, adds remarks that name those furthest from the rest, and chooses the
 * most typical side and the furthest as the pair to show.
 */
void split_lead_with_outliers(struct table *table, const char *field, struct view_options *options);

#endif
