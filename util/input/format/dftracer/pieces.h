/*
 * Reads one large trace on several threads. Each takes a piece of the file and accounts for its
 * calls. It hands back the few other records, which are then read in the file's order.
 */
#ifndef UTIL_INPUT_FORMAT_DFTRACER_PIECES_H
#define UTIL_INPUT_FORMAT_DFTRACER_PIECES_H

#include "util/input/format/dftracer/trace.h"

/*
 * The source must be at its start. Reads in pieces for as long as that gives exactly the result of
 * one thread, which may be none of the file or all of it. Leaves the source where it stopped.
 * Returns 0, or -1 with err set.
 */
int read_in_pieces(struct trace *trace, struct source *source, struct error *err);

#endif
