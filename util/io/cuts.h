/*
 * A cut is a place in a regular file, as it is stored, where reading can start: after a newline, or
 * at a gzip member. One that only seems so leaves the piece before it damaged. Other compression
 * and logs with markup have none.
 */
#ifndef UTIL_IO_CUTS_H
#define UTIL_IO_CUTS_H

#include "util/io/source.h"

/* The first cut from `from` on and before `until`; or else `until`. */
uint64_t find_cut(const struct source *file, uint64_t from, uint64_t until);

#endif
