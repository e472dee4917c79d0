/* A place in the source of a binary. */
#ifndef UTIL_SYMBOL_DEBUG_PLACE_H
#define UTIL_SYMBOL_DEBUG_PLACE_H

#include "util/base/array.h"
#include "util/base/strbuf.h"

#include <stdint.h>

/* Its strings are never NULL, and last as long as the binary. */
struct source_place {
	const char *function; /* its stable name, whether it is inlined or has a symbol */
	const char *path;     /* whole, as the compiler saw it */
	int line;	      /* 0 for code that the compiler ascribes to no line */
	const char *home; /* the path of the function's definition, which starts at `first_line` */
	int first_line;	  /* 0 if unknown, as in assembly */
};

typedef ARRAY(struct source_place) place_list;

struct place_query {
	uint64_t address;
	const char *symbol; /* that covers the address, or NULL */

	/*
	 * Adds a function's name in the form that places use. Names are cached, so always pass the
	 * same callback.
	 */
	void (*add_name)(struct strbuf *out, struct span name);
};

#endif
