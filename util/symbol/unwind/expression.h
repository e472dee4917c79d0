/* What is known of a thread while it is unwound, and the DWARF expressions that compute from it. */
#ifndef UTIL_SYMBOL_UNWIND_EXPRESSION_H
#define UTIL_SYMBOL_UNWIND_EXPRESSION_H

#include "util/base/span.h"

#include <elfutils/libdw.h>

/* In DWARF's numbering. The higher ones are for floating point, and locate no frame. */
#define NR_REGISTERS 32

/* The most operations that an expression may hold or execute. Real ones have about ten. */
#define MOST_OPERATIONS 256

struct thread_state {
	uint64_t registers[NR_REGISTERS];
	uint32_t known; /* a bit for each of them */

	struct span stack;
	uint64_t stack_start; /* the address of its first byte */
	bool ran_out;	      /* a read went beyond the end of `stack` */
};

static inline bool thread_register(const struct thread_state *state, uint64_t number,
				   uint64_t *value)
{
	if (number >= NR_REGISTERS || !(state->known >> number & 1))
		return false;
	*value = state->registers[number];
	return true;
}

static inline bool thread_word(struct thread_state *state, uint64_t address, uint64_t *word)
{
	uint64_t at = address - state->stack_start;

	if (state->stack.len < sizeof(*word) || at > state->stack.len - sizeof(*word)) {
		state->ran_out |= address > state->stack_start;
		return false;
	}
	memcpy(word, state->stack.at + at, sizeof(*word));
	return true;
}

/* libdw parses these, but evaluates them only inside its own unwinder. */
struct expression {
	size_t nr_ops;
	Dwarf_Op ops[];
};

/* False if it is invalid, or needs what is not known. `cfa` is NULL while that is not known. */
bool expression_evaluate(const struct expression *expression, struct thread_state *state,
			 const uint64_t *cfa, uint64_t *value);

#endif
