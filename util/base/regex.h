/* Perl-compatible regular expressions over UTF-8 text that may hold other bytes. */
#ifndef UTIL_BASE_REGEX_H
#define UTIL_BASE_REGEX_H

#include "util/base/error.h"
#include "util/base/span.h"

/* Holds its own match state: use one from one thread at a time. */
struct regex;

#define REGEX_IGNORE_CASE "(?i)"

/* Returns NULL, with err set, if the pattern is not valid. */
struct regex *regex_compile(struct span pattern, struct error *err);
struct regex *regex_copy(const struct regex *regex);
const char *regex_source(const struct regex *regex);

/* Looks for the pattern anywhere in `text`. `found` may be NULL. */
bool regex_search(struct regex *regex, struct span text, struct span *found);

void regex_free(struct regex *regex);

#endif
