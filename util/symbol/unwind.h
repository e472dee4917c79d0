/* Recovers a call stack from a copy of a thread's registers and stack, with the binaries' CFI. */
#ifndef UTIL_SYMBOL_UNWIND_H
#define UTIL_SYMBOL_UNWIND_H

#include "util/symbol/binary.h"

enum unwind_arch {
	UNWIND_X86_64,
	UNWIND_ARM64,
};

struct stack_copy {
	uint64_t register_mask; /* in the kernel's numbering for perf */
	struct span registers;	/* 8 bytes for each bit of the mask */
	struct span stack;	/* from the stack pointer up */

	/* Copies with the same number must agree on where each binary is. Never 0. */
	uint64_t address_space;

	/* The binary at a run-time address, with the link-time address of that place; or NULL. */
	struct binary *(*find_binary)(void *context, uint64_t address, uint64_t *linked);
	void *context;
};

typedef ARRAY(uint64_t) address_list;

/* Use one from one thread at a time. */
struct unwinder;

struct unwinder *unwinder_new(enum unwind_arch arch);
void unwinder_free(struct unwinder *unwinder);

/*
 * Adds an address within the current instruction of each frame, innermost first. Returns false if
 * the stack goes on beyond the copy.
 */
bool unwind(struct unwinder *unwinder, const struct stack_copy *copy, address_list *out);

#endif
