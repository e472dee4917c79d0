/* The one sentence that leads a report. It never claims more than the verdicts do. */
#ifndef UI_REPORT_ANSWER_SENTENCE_H
#define UI_REPORT_ANSWER_SENTENCE_H

#include "ui/report/answer/gist.h"

/*
 * Adds the sentence, escaped, and returns its tone. It leaves out what matters least until it fits
 * in `width` cells, if it can; 0 is unlimited, and adds the remedy too.
 */
enum tone gist_sentence(const struct gist *gist, const struct style *style, int width,
			struct strbuf *out);

/* Such as "slower" or "higher". It names a change without judging it. */
const char *direction_word(const struct metric *metric, bool grew);

/* Adds what would settle a gist that has an unsettled row. */
void gist_remedy(const struct gist *gist, struct strbuf *out);

/* The sentence at any length, for the table that leads a report. */
enum tone report_sentence(const struct table *table, const struct view_options *options,
			  struct strbuf *out);

#endif
