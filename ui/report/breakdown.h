/* Phrases for a headline that divide a profile's total into parts. Each may add nothing. */
#ifndef UI_REPORT_BREAKDOWN_H
#define UI_REPORT_BREAKDOWN_H

#include "ui/view/view.h"

/*
 * Adds `lead` and "92% paired, 8% on one side, 0% unresolved": shares of the cost of all sides.
 * Returns the percentage that is not paired.
 */
number breakdown_coverage(const struct view *view, const char *lead, struct strbuf *out);

/* Adds "app +118.0 ms, libc.so.6 +4.1 ms", the objects that changed most on a variant. */
void breakdown_by_object(const struct view *view, size_t side, struct strbuf *out);

#endif
