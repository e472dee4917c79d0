/* Reads symbols that are kept as text: the kernel's kallsyms, and the maps that JITs write. */
#ifndef UTIL_SYMBOL_SYMBOL_LISTS_H
#define UTIL_SYMBOL_SYMBOL_LISTS_H

#include "util/base/dict.h"
#include "util/symbol/symtab.h"

struct module_symbols {
	struct dict names;	     /* in brackets, like [ext4] */
	ARRAY(struct symtab) tables; /* by id in `names`; finished, and of code only */
};

/* Leaves `kernel` unfinished. Returns false if the file is missing or its addresses are hidden. */
bool kallsyms_read(const char *path, struct symtab *kernel, struct module_symbols *modules);

void module_symbols_release(struct module_symbols *modules);

/* Leaves `table` unfinished. Returns false if the file is missing or lists nothing. */
bool jit_map_read(const char *path, struct symtab *table);

#endif
