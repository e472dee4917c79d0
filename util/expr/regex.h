/* Perl-compatible regular expressions over UTF-8 text that may hold other bytes. */
#ifndef UTIL_EXPR_REGEX_H
#define UTIL_EXPR_REGEX_H

#include "util/base/error.h"
#include "util/base/strbuf.h"

struct regex;

#define REGEX_IGNORE_CASE "(?i)"

/* Returns NULL, with err set, if the pattern is not valid. */
struct regex *regex_compile(struct span pattern, struct error *err);
struct regex *regex_copy(const struct regex *regex);
const char *regex_source(const struct regex *regex);

/* Looks for the pattern anywhere in `text`, on one thread at a time. `found` may be NULL. */
bool regex_search(struct regex *regex, struct span text, struct span *found);

/* In a model, \1 to \9 stand for what the groups captured. Does the pattern have those groups? */
bool regex_can_fill(const struct regex *regex, const char *model);

/* Adds such a model, with the captures of the search that has just succeeded in `text`. */
void regex_fill(const struct regex *regex, struct span text, const char *model, struct strbuf *out);

/* Adds `text` with the model in place of each match, up to the first match that is empty. */
void regex_replace(struct regex *regex, struct span text, const char *model, struct strbuf *out);

/* Threads may share a regex if each brings its own state, which starts as NULL. */
struct regex_state;
bool regex_occurs(const struct regex *regex, struct regex_state **state, struct span text);
void regex_state_free(struct regex_state *state);

void regex_free(struct regex *regex);

#endif
