/* The last part of a summary's body, which it has only if it keeps timelines. */
#ifndef UTIL_INPUT_FORMAT_SUMMARY_TIMELINES_H
#define UTIL_INPUT_FORMAT_SUMMARY_TIMELINES_H

#include "util/hist/hist.h"
#include "util/input/format/summary/wire.h"

bool has_timelines(const struct hist *hist);
void drop_timelines(struct hist *hist);

/* Adds nothing if there are none. */
void put_timelines(struct strbuf *out, const struct hist *hist);

/* Reads the rest of the body as the timelines of `hist`, which must have its entries already. */
void take_timelines(struct cursor *in, struct hist *hist);

#endif
