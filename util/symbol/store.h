/* The symbols of all objects that any side needs, each loaded once. Threads may share a store. */
#ifndef UTIL_SYMBOL_STORE_H
#define UTIL_SYMBOL_STORE_H

#include "util/base/error.h"
#include "util/symbol/binary.h"

#include <time.h>

struct symbol_options {
	const char *symfs;    /* a prefix for the path of every binary; may be NULL */
	const char *kallsyms; /* may be NULL */
	const char *cache;    /* the build-id cache, if it is not the usual one; may be NULL */
	const char *copies;   /* trusted copies of files, under their absolute paths; may be NULL */
	const char *sources;  /* the source files that were kept for each build; may be NULL */
	bool gathers_sources; /* `sources` is still being filled, from this machine's files only */
	bool inlines;	      /* an inlined function counts as a symbol of its own */
	bool force; /* trust a binary with no recorded build-id that is newer than the recording */
};

/* As the kernel writes it in a map record. Zeroed, it is unknown. */
struct file_number {
	uint32_t major, minor; /* of its device */
	uint64_t inode;
};

/* What a recording says about a binary. Unknown strings are empty. */
struct recorded_binary {
	enum binary_kind kind;
	const char *path;
	const char *build_id;
	const char *kernel_release;
	struct file_number file;
	struct timespec written; /* when the recording was written; zero if unknown */
};

struct symbol_store;

/* The options' strings must outlive it. */
struct symbol_store *symbol_store_new(const struct symbol_options *options);
void symbol_store_free(struct symbol_store *store);

/* Fails if a path in the options leads nowhere. */
int symbol_store_check(const struct symbol_store *store, struct error *err);

/*
 * Loads the binary, unless that was done before; the store owns it. Returns NULL if it cannot be
 * trusted. Either way, adds to `warning` what the user should hear.
 */
struct binary *symbol_store_find(struct symbol_store *store, const struct recorded_binary *recorded,
				 struct strbuf *warning);

#endif
