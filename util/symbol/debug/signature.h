/* The name of a function in DWARF, as its symbol would have it. */
#ifndef UTIL_SYMBOL_DEBUG_SIGNATURE_H
#define UTIL_SYMBOL_DEBUG_SIGNATURE_H

#include "util/base/strbuf.h"

#include <elfutils/libdw.h>

/* Adds its mangled name, or else what a demangler would make of that. */
void signature_add(struct strbuf *out, Dwarf_Die *function);

#endif
