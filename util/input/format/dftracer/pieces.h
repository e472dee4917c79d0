/*
 * Reads one large trace on several threads. Each takes a piece of the file and accounts for its
 * calls. It hands back the few other records, which are then read in the file's order.
 */
#ifndef UTIL_INPUT_FORMAT_DFTRACER_PIECES_H
#define UTIL_INPUT_FORMAT_DFTRACER_PIECES_H

#include "util/input/format/dftracer/trace.h"

/*
 * For a source at its start. Reads as far as pieces give just what one thread would, which may be
 * nothing or all, and leaves the source there. Returns 0, or -1 with err set.
 */
int read_in_pieces(struct trace *trace, struct source *source, struct error *err);

#endif
