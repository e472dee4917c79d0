#ifndef UTIL_SYMBOL_DEMANGLE_H
#define UTIL_SYMBOL_DEMANGLE_H

#include "util/base/strbuf.h"

/* Adds a C++ or Rust symbol with its parameters and any @suffix; any other as it is. */
void symbol_demangle(struct strbuf *out, const char *name);

#endif
