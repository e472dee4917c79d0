/* What a terminal and a CI service add to a program's output: colour codes and time stamps. */
#ifndef UTIL_IO_LOG_TEXT_H
#define UTIL_IO_LOG_TEXT_H

#include "util/base/span.h"

/* No colour code or time stamp is longer. */
#define LONGEST_MARKUP 1024

/* Does this text, which starts a line, hold any? */
bool log_has_markup(struct span text);

/* How many bytes at the end of `text` cannot be judged until more follow: LONGEST_MARKUP at most.
 */
size_t log_unfinished(struct span text);

/* Takes it out, in place, and returns the length that is left. Every newline stays. */
size_t log_strip_markup(char *text, size_t len, bool starts_line);

#endif
