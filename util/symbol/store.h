/* The symbols of all objects that any side needs, each loaded once. Threads may share a store. */
#ifndef UTIL_SYMBOL_STORE_H
#define UTIL_SYMBOL_STORE_H

#include <stdbool.h>

struct symbol_options {
	const char *symfs;    /* a prefix for the path of every binary; may be NULL */
	const char *kallsyms; /* may be NULL */
	bool force; /* trust a binary with no recorded build-id that is newer than the recording */
};

struct symbol_store;

/* The options' strings must outlive it. */
struct symbol_store *symbol_store_new(const struct symbol_options *options);
void symbol_store_free(struct symbol_store *store);

#endif
