/* The code of a routine, read so that it can be listed, and compared with another build's. */
#ifndef UTIL_CODE_MACHINE_BODY_H
#define UTIL_CODE_MACHINE_BODY_H

#include "util/code/machine/decoder.h"
#include "util/pair/key-set.h"

/* The code of one of the routine's symbols. */
struct body_part {
	const struct symbol *symbol;
	struct decoding decoding;
	uint64_t shape; /* a hash of all but its references */
	struct references references;
};

/* Zeroed, it is empty. */
struct body {
	ARRAY(struct body_part) parts;
	struct arena strings;
};

/* False if any symbol cannot be read. Release it either way. */
bool body_read(struct body *body, struct image *image, const struct symbol *const *symbols,
	       size_t nr_symbols);

/* Two bodies are the same if each part of either has a matching part in the other, in any order. */
enum code_change bodies_compare(const struct body *old, const struct body *new);

/* Adds the main part first, and the others in an order that does not depend on the linker's. */
void body_list(const struct body *body, struct listing *out);

void body_release(struct body *body);

#endif
