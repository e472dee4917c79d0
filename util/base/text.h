/*
 * Text as a terminal shows it. Widths are in cells. The program must have selected a UTF-8
 * LC_CTYPE, whatever the user's locale.
 */
#ifndef UTIL_BASE_TEXT_H
#define UTIL_BASE_TEXT_H

#include "util/base/strbuf.h"

#include <wchar.h>

/* Decodes the first character. Returns its length, or 0 if the first byte is not UTF-8. */
size_t text_decode(struct span text, wchar_t *out);

/* Is the character safe to print, so that a terminal will not take it as a command? */
bool text_is_printable(wchar_t c);

/*
 * Adds `raw` in a form that cannot steer a terminal: control characters and bytes that are not
 * UTF-8 become \xNN, and other characters that do not print become \uNNNN.
 */
void text_escape(struct strbuf *out, struct span raw);

/* The rest take escaped text. */
int text_width(struct span text);

/* The longest start, or end, that fits in `width`. Combining marks stay with their base. */
struct span text_head(struct span text, int width);
struct span text_tail(struct span text, int width);

/* Takes a line of at most `width` cells, 2 or more, off `rest`. It breaks at a space if it can. */
struct span text_wrap(struct span *rest, int width);

#endif
