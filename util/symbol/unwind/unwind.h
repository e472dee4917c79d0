/* Recovers a call stack from a copy of a thread's registers and stack, with the binaries' CFI. */
#ifndef UTIL_SYMBOL_UNWIND_UNWIND_H
#define UTIL_SYMBOL_UNWIND_UNWIND_H

#include "util/base/array.h"
#include "util/base/span.h"

#include <stdint.h>

struct architecture;
struct frame_rule;

extern const struct architecture unwind_x86_64, unwind_arm64;

struct stack_copy {
	const struct architecture *arch;
	uint64_t register_mask; /* in the kernel's numbering for perf */
	struct span registers;	/* 8 bytes for each bit of the mask */
	struct span stack;	/* from the stack pointer up */

	/* The rule at a run-time address. Where it is NULL, the frame pointer is followed. */
	const struct frame_rule *(*find_rule)(void *context, uint64_t address);
	void *context;
};

typedef ARRAY(uint64_t) address_list;

/*
 * Adds an address within the current instruction of each frame, innermost first. Returns false if
 * the stack goes on beyond the copy.
 */
bool unwind(const struct stack_copy *copy, address_list *out);

#endif
