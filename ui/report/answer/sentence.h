/* The one sentence that leads a report. It never claims more than the verdicts do. */
#ifndef UI_REPORT_ANSWER_SENTENCE_H
#define UI_REPORT_ANSWER_SENTENCE_H

#include "ui/report/answer/gist.h"

/*
 * Adds the sentence, escaped, and returns its tone. To fit in `width` cells, it leaves out the
 * least important parts, as far as it can. A width of 0 is unlimited, and also adds gist_remedy().
 */
enum tone gist_sentence(const struct gist *gist, const struct style *style, int width,
			struct strbuf *out);

/* Such as "slower" or "higher". It names a change without judging it. */
const char *direction_word(const struct metric *metric, bool grew);

/* Adds advice on how to get a clear verdict, for a gist whose `unsettled` is set. */
void gist_remedy(const struct gist *gist, struct strbuf *out);

/* The sentence at any length, for the table that leads a report. */
enum tone report_sentence(const struct table *table, const struct view_options *options,
			  struct strbuf *out);

#endif
