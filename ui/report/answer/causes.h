/* Words about the causes of a regression, for both browsers and the exports. */
#ifndef UI_REPORT_ANSWER_CAUSES_H
#define UI_REPORT_ANSWER_CAUSES_H

#include "ui/report/headline-list.h"
#include "util/compare/causes.h"

/* Adds "src/http.c:212", or with `brief` "http.c:212"; nothing without debug information. */
void cause_place(const struct cause *cause, bool brief, struct strbuf *out);

/* Adds " on rank 5 in epoch 3", or with `brief` ", rank 5, epoch 3", as far as they are known. */
void cause_whereabouts(const struct causes *causes, const struct cause *cause, bool brief,
		       struct strbuf *out);

/* Adds the cause's name, place, added time and verdict. They fit in `width`, unless that is 0. */
void cause_title(const struct causes *causes, const struct cause *cause, const struct style *style,
		 int width, struct strbuf *out);

/* Adds the lines of one cause, of which the first has its rank and title. */
void cause_lines(const struct causes *causes, const struct cause *cause, const struct style *style,
		 int width, headline_list *out);

/* Adds what goes before the list: that there is no cause, or that unchanged code got slower. */
void causes_preface(const struct causes *causes, const struct style *style, int width,
		    headline_list *out);

/* Adds an empty line and what goes after the list, if there is anything to say. */
void causes_closing(const struct causes *causes, const struct style *style, int width,
		    headline_list *out);

/* Adds the preface, the lines of each cause and the closing. */
void causes_lines(const struct causes *causes, const struct style *style, int width,
		  headline_list *out);

#endif
