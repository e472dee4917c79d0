/*
 * A cut is a place in a regular file, as it is stored, where reading can start: after a newline, or
 * at a gzip member. If a place only looks like a cut, the piece before it reads as damaged. Files
 * with other compression, and logs with markup, have no cuts.
 */
#ifndef UTIL_IO_CUTS_H
#define UTIL_IO_CUTS_H

#include "util/io/source.h"

/* The first cut from `from` on and before `until`; or else `until`. */
uint64_t find_cut(const struct source *file, uint64_t from, uint64_t until);

#endif
