/* What a terminal and a CI service add to a program's output: colour codes and time stamps. */
#ifndef UTIL_IO_LOG_TEXT_H
#define UTIL_IO_LOG_TEXT_H

#include "util/base/span.h"

/* No colour code or time stamp is longer. */
#define LONGEST_MARKUP 1024

/* Does `text` hold a colour code or a time stamp? It must start at the beginning of a line. */
bool log_has_markup(struct span text);

/* How many bytes at the end of `text` may be unfinished markup. At most LONGEST_MARKUP. */
size_t log_unfinished(struct span text);

/* Removes the markup in place, and returns the length that is left. Every newline stays. */
size_t log_strip_markup(char *text, size_t len, bool starts_line);

#endif
