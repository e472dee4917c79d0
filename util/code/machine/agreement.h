/* Whether the references in two builds of the same instructions mean the same. */
#ifndef UTIL_CODE_MACHINE_AGREEMENT_H
#define UTIL_CODE_MACHINE_AGREEMENT_H

#include "util/code/machine/reference.h"

/* The pages whose addresses arm64 code puts in registers. */
typedef ARRAY(uint64_t) page_list;

/* The references of one symbol's code. */
struct references {
	struct image *image;
	ARRAY(struct reference) list;
	page_list pages; /* borrowed */
	bool uses_thread_data;
};

/*
 * Do the two lists agree, reference by reference? A reference can be read in several ways: an
 * address just outside an array looks like whatever lies there, and a constant may look like an
 * address. So two references agree if any of these readings does.
 */
bool references_agree(const struct references *old, const struct references *new);

#endif
