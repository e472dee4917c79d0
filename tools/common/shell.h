/* Command lines as a user would type them. */
#ifndef TOOLS_COMMON_SHELL_H
#define TOOLS_COMMON_SHELL_H

#include "util/base/strbuf.h"
#include "util/base/strlist.h"

/* Adds a word, quoted if it must be. The result is safe for a terminal, and is one line. */
void shell_quote(struct strbuf *out, const char *word);

/* As shell_quote(), but for /bin/sh itself: every byte stays as it is. */
void shell_quote_raw(struct strbuf *out, const char *word);

void shell_join(struct strbuf *out, const strlist *words);

#endif
