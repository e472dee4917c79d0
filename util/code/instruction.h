/* Machine code without its addresses, so that two builds of the same source read the same. */
#ifndef UTIL_CODE_INSTRUCTION_H
#define UTIL_CODE_INSTRUCTION_H

#include "util/base/arena.h"
#include "util/base/array.h"
#include "util/base/error.h"
#include "util/symbol/binary.h"

enum instruction_kind {
	INSTRUCTION_MOVE, /* it only carries a value to or from a register or the stack */
	INSTRUCTION_JUMP, /* within its routine */
	INSTRUCTION_CALL, /* or a jump to another routine */
	INSTRUCTION_OTHER,
};

struct instruction {
	uint64_t address;
	enum instruction_kind kind;
	const char *mnemonic;

	/* With names in place of addresses: "call strlen". A jump counts instructions: "jne +9". */
	const char *text;

	/*
	 * The stable name, without @plt, of the function that it calls or the data that it refers
	 * to; or NULL.
	 */
	const char *target;

	bool has_constant; /* an immediate that is no address and no size of a stack frame */
	int64_t constant;
};

/* Zeroed, it is empty. It owns its strings. */
struct listing {
	ARRAY(struct instruction) instructions; /* without padding */
	struct arena strings;
};

/* Fails if no instructions can be read at all, since Capstone is not installed. */
int listing_check(struct error *err);

/* Adds the instructions of one symbol. False if they cannot be read, as for another CPU. */
bool listing_add(struct listing *listing, struct binary *binary, const struct symbol *symbol);

void listing_release(struct listing *listing);

#endif
