/* Named address ranges. Add them all, finish, then look up. A zeroed table is empty. */
#ifndef UTIL_SYMBOL_SYMTAB_H
#define UTIL_SYMBOL_SYMTAB_H

#include "util/base/arena.h"

#include <stdint.h>

/* In rising order of preference among aliases. */
enum binding {
	BINDING_WEAK,
	BINDING_LOCAL,
	BINDING_GLOBAL,
};

struct symbol {
	uint64_t start, end;
	const char *name;
	uint32_t link; /* once finished, the symbol around it */
	enum binding binding;
};

typedef ARRAY(const struct symbol *) symbol_list;

struct symtab {
	ARRAY(struct symbol) symbols;
	ARRAY(struct symbol) aliases; /* those that finishing dropped, also in order of address */
	struct arena names;
	bool latest_wins; /* a symbol replaces those at its address, as JIT code does */
};

void symtab_add(struct symtab *table, uint64_t start, uint64_t size, enum binding binding,
		struct span name);

/* 0 if there is no such name. Finishing drops aliases, so ask before. */
uint64_t symtab_address_of(const struct symtab *table, const char *name);

/* Grows each symbol without a size up to the next, and keeps the alias that perf would. */
void symtab_finish(struct symtab *table);

/* The innermost symbol that covers the address, or NULL. */
const struct symbol *symtab_find(const struct symtab *table, uint64_t address);

/* The Nth name at the symbol's address: first its own, then its aliases. NULL after the last. */
const char *symtab_name(const struct symtab *table, const struct symbol *symbol, size_t index);

void symtab_release(struct symtab *table);

#endif
