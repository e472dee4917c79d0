#include "util/symbol/store.h"

#include "util/base/alloc.h"

#include <stdlib.h>

struct symbol_store {
	struct symbol_options options;
};

struct symbol_store *symbol_store_new(const struct symbol_options *options)
{
	struct symbol_store *store = must_calloc(1, sizeof(*store));

	store->options = *options;
	return store;
}

void symbol_store_free(struct symbol_store *store)
{
	free(store);
}
