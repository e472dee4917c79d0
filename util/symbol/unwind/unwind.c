#include "util/symbol/unwind/unwind.h"

#include "util/io/cursor.h"
#include "util/symbol/unwind/rules.h"

#define MOST_UNWOUND 4096
#define BIT(number) ((uint32_t)1 << (number))

struct architecture {
	unsigned sp, fp;
	unsigned link; /* where a call leaves its return address; 0 if that is the stack */
	unsigned nr_registers;
	unsigned char perf_numbers[NR_REGISTERS];
	unsigned char perf_pc;
};

const struct architecture unwind_x86_64 = {
	.sp = 7,
	.fp = 6,
	.nr_registers = 17,
	.perf_numbers = { 0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8 },
	.perf_pc = 8,
};

const struct architecture unwind_arm64 = {
	.sp = 31,
	.fp = 29,
	.link = 30,
	.nr_registers = 32,
	.perf_numbers = { 0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
			  16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31 },
	.perf_pc = 32,
};

/* Returns false if the copy lacks the program counter. */
static bool load_registers(const struct stack_copy *copy, struct thread_state *state, uint64_t *pc)
{
	const struct architecture *arch = copy->arch;
	struct cursor recorded = { copy->registers };
	uint64_t by_perf_number[64] = { 0 }, present = 0;

	for (uint64_t left = copy->register_mask; left && recorded.rest.len; left &= left - 1) {
		by_perf_number[__builtin_ctzll(left)] = take_u64(&recorded);
		present |= left & -left;
	}
	for (unsigned i = 0; i < arch->nr_registers; i++) {
		state->registers[i] = by_perf_number[arch->perf_numbers[i]];
		state->known |= (uint32_t)(present >> arch->perf_numbers[i] & 1) << i;
	}
	*pc = by_perf_number[arch->perf_pc];
	return present >> arch->perf_pc & 1;
}

static bool find_cfa(const struct frame_rule *rule, struct thread_state *state, uint64_t *cfa)
{
	if (rule->cfa)
		return expression_evaluate(rule->cfa, state, NULL, cfa);
	*cfa = state->registers[rule->cfa_register] + rule->cfa_offset;
	return state->known & BIT(rule->cfa_register);
}

static bool recover(const struct recovery *recovery, struct thread_state *state,
		    const uint64_t *cfa, uint64_t *value)
{
	*value = *cfa + recovery->offset;
	if (recovery->expression && !expression_evaluate(recovery->expression, state, cfa, value))
		return false;
	return !recovery->is_saved || thread_word(state, *value, value);
}

/* These two make the state that of the caller, and give the return address or else 0. */
static uint64_t follow_rule(const struct frame_rule *rule, struct thread_state *state)
{
	uint64_t cfa, values[NR_REGISTERS];
	uint32_t known = state->known;

	if (rule->is_outermost || !find_cfa(rule, state, &cfa))
		return 0;

	/* An expression is about the callee's registers, so none changes until all are found. */
	for (unsigned i = 0; i < rule->nr_recoveries; i++) {
		const struct recovery *recovery = &rule->recoveries[i];

		if (recover(recovery, state, &cfa, &values[i]))
			known |= BIT(recovery->target);
		else
			known &= ~BIT(recovery->target);
	}
	for (unsigned i = 0; i < rule->nr_recoveries; i++)
		state->registers[rule->recoveries[i].target] = values[i];
	state->known = known;
	return known & BIT(rule->return_register) ? state->registers[rule->return_register] : 0;
}

/* A frame pointer points at that of the caller, which the return address follows. */
static uint64_t follow_frame_pointer(const struct architecture *arch, struct thread_state *state)
{
	uint64_t fp = 0, sp = 0, link = 0, outer_fp = 0, saved_address = 0;

	thread_register(state, arch->fp, &fp);
	thread_register(state, arch->sp, &sp);
	if (arch->link && (!thread_register(state, arch->link, &link) || !link))
		return 0;
	thread_word(state, fp, &outer_fp);
	thread_word(state, fp + sizeof(fp), &saved_address);
	state->registers[arch->fp] = outer_fp;
	state->registers[arch->sp] = fp + 2 * sizeof(fp);
	state->known = BIT(arch->fp) | BIT(arch->sp);

	/* If the stack does not shrink, the register held something else. */
	if (fp && state->registers[arch->sp] <= sp)
		return 0;
	if (!arch->link)
		return saved_address;
	state->registers[arch->link] = saved_address;
	state->known |= BIT(arch->link);
	return link;
}

bool unwind(const struct stack_copy *copy, address_list *out)
{
	struct thread_state state = { .stack = copy->stack };
	bool was_interrupted = true;
	uint64_t pc;

	if (!load_registers(copy, &state, &pc))
		return true;
	if (!pc || !thread_register(&state, copy->arch->sp, &state.stack_start)) {
		array_push(out, pc);
		return true;
	}
	for (int i = 0; pc && i < MOST_UNWOUND; i++) {
		/* A return address may lie past the end of its function. */
		uint64_t within = pc - !was_interrupted;
		const struct frame_rule *rule = copy->find_rule(copy->context, within);

		state.ran_out = false;
		uint64_t caller =
			rule ? follow_rule(rule, &state) : follow_frame_pointer(copy->arch, &state);

		/* A signal handler returns to the very start of code that never called it. */
		was_interrupted = caller && rule && rule->returns_from_signal;
		array_push(out, was_interrupted ? pc : within);
		pc = caller;
	}
	return !state.ran_out;
}
