/* Where in the source an address of a binary comes from. Threads may share a binary. */
#ifndef UTIL_CODE_PLACES_H
#define UTIL_CODE_PLACES_H

#include "util/symbol/binary.h"
#include "util/symbol/debug/place.h"
#include "util/symbol/debug/source-tree.h"

/*
 * Fills `out` with the place of the instruction itself, and then that of each call by which it was
 * inlined; the last is in the symbol's own function. Without debug information, it gives no places
 * and returns false.
 */
bool places_at(struct binary *binary, uint64_t address, place_list *out);

/*
 * The file at a place's path, as it was when the binary was built. NULL if it cannot be found, or
 * if it may have been edited since. It lasts as long as the binary.
 */
const struct source_file *source_of(struct binary *binary, const char *path);

#endif
