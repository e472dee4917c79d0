/* Where in the source an address of a binary comes from. Threads may share a binary. */
#ifndef UTIL_CODE_PLACES_H
#define UTIL_CODE_PLACES_H

#include "util/base/array.h"
#include "util/base/span.h"
#include "util/symbol/binary.h"

/* Its strings last as long as the binary. */
struct source_place {
	const char *function; /* for the symbol's own, its stable name; C++ names are qualified */
	const char *path;     /* whole, as the compiler saw it */
	int line;
	const char *home; /* the path of the function's definition, which starts at `first_line` */
	int first_line;
};

typedef ARRAY(struct source_place) place_list;

/*
 * Fills `out` with the place of the instruction itself, and then that of each call by which it was
 * inlined; the last is in the symbol's own function. False, with none, without debug information.
 */
bool places_at(struct binary *binary, uint64_t address, place_list *out);

struct source_file {
	ARRAY(struct span) lines; /* without their ends; line 1 is at 0 */
};

/*
 * The file at a place's path, as it was when the binary was built. NULL if it cannot be found, or
 * if it may have been edited since. It lasts as long as the binary.
 */
const struct source_file *source_of(struct binary *binary, const char *path);

#endif
