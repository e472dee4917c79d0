/*
 * Which functions were inlined at an address. A unit is read when an address first falls into it,
 * and so is each function. Use an index from one thread at a time.
 */
#ifndef UTIL_SYMBOL_DEBUG_INLINES_H
#define UTIL_SYMBOL_DEBUG_INLINES_H

#include "util/symbol/debug/place.h"

#include <elfutils/libdw.h>

struct inline_index;

struct inline_index *inline_index_new(void);
void inline_index_free(struct inline_index *index);

/* Adds the places of an address in `unit`, innermost first. The index owns their strings. */
void inline_index_find(struct inline_index *index, Dwarf_Die *unit, const struct place_query *query,
		       place_list *out);

#endif
