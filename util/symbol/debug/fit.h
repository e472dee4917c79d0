/*
 * Checks a source file against the DWARF. Dates cannot reveal an edit if the binary was copied
 * afterwards, since the copy is newer than the edit. But most edits move lines, and DWARF says
 * where each function was.
 */
#ifndef UTIL_SYMBOL_DEBUG_FIT_H
#define UTIL_SYMBOL_DEBUG_FIT_H

#include "util/symbol/debug/source-tree.h"

#include <elfutils/libdw.h>

/* False if a unit was compiled from `path`, and one of its functions cannot be where it was. */
bool source_fits(Dwarf *dwarf, const char *path, const struct source_file *file);

#endif
