/* A number in an instruction that may depend on where the linker put things, and its meaning. */
#ifndef UTIL_CODE_MACHINE_REFERENCE_H
#define UTIL_CODE_MACHINE_REFERENCE_H

#include "util/code/machine/image.h"

enum reference_kind {
	REFERENCE_BRANCH,  /* where a jump or a call goes */
	REFERENCE_ADDRESS, /* any other address */
	REFERENCE_THREAD,  /* an offset from the thread pointer */
	REFERENCE_NUMBER,  /* a constant, unless it proves to be an address or a thread offset */
	REFERENCE_IN_PAGE, /* a constant, unless it is added to one of the pages of its code */
	REFERENCE_CONSTANT,
};

enum meaning {
	MEANS_ITSELF,
	MEANS_LABEL, /* an instruction of the same routine, or a table of such */
	MEANS_SYMBOL,
	MEANS_STRING,
	MEANS_SOURCE_FILE, /* a string that names one */
	MEANS_CONTENT,	   /* the bytes that are loaded */
	MEANS_SECTION,	   /* something without a name, of which no more is known */
};

struct reference {
	enum reference_kind kind;
	uint64_t value;
	unsigned size; /* of what is loaded from exactly there; 0 if only the address is used */

	enum meaning meaning;
	const char *text; /* NULL if it means itself */
	uint64_t address; /* of a symbol in the binary that it means, maybe through the GOT; or 0 */
	const char *target; /* as in struct instruction */
};

/* Should the reference be tried as an address first? */
bool reference_may_be_address(const struct reference *reference, const struct image *image);

/* Finds the reference's meaning, unless it is a label. The strings are stored in `strings`. */
void reference_explain(struct reference *reference, struct image *image, struct arena *strings);

/* Adds the name by which a reference knows a symbol. */
void reference_add_name(struct strbuf *out, const char *linkage_name);

#endif
