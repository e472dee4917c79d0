/* The unsigned numbers in perf's text and options. One that overflows is refused. */
#ifndef UTIL_INPUT_FORMAT_PERF_DECIMAL_H
#define UTIL_INPUT_FORMAT_PERF_DECIMAL_H

#include "util/base/span.h"

#include <stdint.h>

/* Reads seconds, with up to nine decimals, as nanoseconds. */
bool parse_seconds(struct span text, uint64_t *time);

/* Reads digits and nothing else. */
bool parse_whole(struct span text, uint64_t *value);

#endif
