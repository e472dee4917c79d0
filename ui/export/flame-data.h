/* The flame graphs that the page can show, laid out here so that its script only draws. */
#ifndef UI_EXPORT_FLAME_DATA_H
#define UI_EXPORT_FLAME_DATA_H

#include "ui/view/view.h"

#include <stdio.h>

/*
 * Writes JSON that is safe within a script element: a graph for each ordered pair of sides, plain
 * and inverted. It leaves out narrow frames until that fits a page, and each graph says so.
 */
void write_flame_data(FILE *out, const struct view *view);

#endif
