/* What a header says about verdicts. */
#ifndef UI_REPORT_ADVICE_H
#define UI_REPORT_ADVICE_H

#include "ui/report/headline-list.h"
#include "ui/view/view.h"

/* Adds what a reader must know to weigh the view's verdicts, if anything. */
void headline_verdict_advice(const struct view *view, bool is_first, headline_list *out);

/* Adds the verdict of each variant's total, if there is one, and returns its tone. */
enum tone describe_total_verdicts(const struct view *view, const struct table *table,
				  enum tone untested, struct strbuf *out);

/* Does a verdict in the view have this footnote? */
bool shows_caveat(const struct view *view, enum caveat caveat);

/* How to get enough runs for a verdict. */
const char *how_to_repeat(const struct table *table);

#endif
