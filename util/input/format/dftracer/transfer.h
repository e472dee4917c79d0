/* Which calls move data, and what their results count. */
#ifndef UTIL_INPUT_FORMAT_DFTRACER_TRANSFER_H
#define UTIL_INPUT_FORMAT_DFTRACER_TRANSFER_H

#include "util/input/format/trace/repeats.h"

enum transfer transfer_of(const struct trace_event *event);

#endif
