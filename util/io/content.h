/* What the first bytes of a file, once it is unpacked, say of it before any reader looks. */
#ifndef UTIL_IO_CONTENT_H
#define UTIL_IO_CONTENT_H

#include "util/base/span.h"

/* Is it text of one byte for each ASCII character? */
bool content_is_text(struct span head);

/* For an archive, or compression that is not undone: what it is and what to do. Or else NULL. */
const char *content_why_packed(struct span head);

/* The same, for text of several bytes for each character. */
const char *content_why_wide(struct span head);

#endif
