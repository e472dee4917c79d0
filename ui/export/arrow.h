/* A comparison tree as the Arrow table of dftracer_comparator: a row for each figure. */
#ifndef UI_EXPORT_ARROW_H
#define UI_EXPORT_ARROW_H

#include "util/hist/tree.h"

#include <stdio.h>

/* The caller checks ferror(). */
void export_arrow(FILE *out, const struct tree *tree);

#endif
