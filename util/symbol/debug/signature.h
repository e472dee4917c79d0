/* The name of a function in DWARF, as its symbol would have it. */
#ifndef UTIL_SYMBOL_DEBUG_SIGNATURE_H
#define UTIL_SYMBOL_DEBUG_SIGNATURE_H

#include "util/base/strbuf.h"

#include <elfutils/libdw.h>

/*
 * Adds the function's mangled name. If DWARF has none, adds the name as a demangler would write it.
 */
void signature_add(struct strbuf *out, Dwarf_Die *function);

#endif
