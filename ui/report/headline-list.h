/* A list of lines that each have a topic and a text, as in a header, a menu or a page of help. */
#ifndef UI_REPORT_HEADLINE_LIST_H
#define UI_REPORT_HEADLINE_LIST_H

#include "ui/column/style.h"
#include "util/base/array.h"
#include "util/base/strbuf.h"

/* Both parts are safe for a terminal. */
struct headline {
	char *topic; /* NULL for a remark, whose text starts at the margin */
	char *text;
	enum tone tone;
};

typedef ARRAY(struct headline) headline_list;

/* Adds a line, with both parts escaped. Leaves `text` empty. */
void headline_add(headline_list *out, const char *topic, struct strbuf *text, enum tone tone);
void headline_set_topic(struct headline *line, const char *topic);

/* Where the texts start, so that they line up. At most half of `width`, unless that is 0. */
int headline_indent(const headline_list *lines, int width);

/* Breaks the texts that would pass `width` onto further lines. */
void headline_wrap(headline_list *lines, int width);

void headline_list_release(headline_list *lines);

#endif
