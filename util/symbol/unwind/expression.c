#include "util/symbol/unwind/expression.h"

#include <dwarf.h>

/* A failure is noted and reads as zero, so that each operation needs no checks of its own. */
struct evaluation {
	struct thread_state *state;
	const uint64_t *cfa;
	uint64_t stack[MOST_OPERATIONS]; /* no operation makes it grow by more than one */
	size_t depth;
	bool failed;
};

static uint64_t fail(struct evaluation *run)
{
	run->failed = true;
	return 0;
}

static uint64_t peek(struct evaluation *run, uint64_t below_top)
{
	return below_top < run->depth ? run->stack[run->depth - 1 - below_top] : fail(run);
}

static uint64_t pop(struct evaluation *run)
{
	return run->depth ? run->stack[--run->depth] : fail(run);
}

static uint64_t value_of_register(struct evaluation *run, uint64_t number)
{
	uint64_t value;

	return thread_register(run->state, number, &value) ? value : fail(run);
}

static uint64_t dereference(struct evaluation *run, uint64_t size)
{
	uint64_t address = pop(run), word;

	if (run->failed || size > sizeof(word) || !thread_word(run->state, address, &word))
		return fail(run);
	return size == sizeof(word) ? word : word & (((uint64_t)1 << 8 * size) - 1);
}

/* Moves the top of the stack down, so that it is the last of `count`. */
static void sink_top(struct evaluation *run, size_t count)
{
	uint64_t top = peek(run, 0);

	if (count > run->depth) {
		fail(run);
		return;
	}
	uint64_t *last = &run->stack[run->depth - count];

	memmove(last + 1, last, (count - 1) * sizeof(*last));
	*last = top;
}

static uint64_t combine(struct evaluation *run, uint8_t atom)
{
	uint64_t b = pop(run), a = pop(run);
	int64_t signed_a = (int64_t)a, signed_b = (int64_t)b;

	switch (atom) {
	case DW_OP_plus:
		return a + b;
	case DW_OP_minus:
		return a - b;
	case DW_OP_mul:
		return a * b;
	case DW_OP_div:
		return !b ? fail(run) : signed_b == -1 ? -a : (uint64_t)(signed_a / signed_b);
	case DW_OP_mod:
		return b ? a % b : fail(run);
	case DW_OP_and:
		return a & b;
	case DW_OP_or:
		return a | b;
	case DW_OP_xor:
		return a ^ b;
	case DW_OP_shl:
		return b < 64 ? a << b : 0;
	case DW_OP_shr:
		return b < 64 ? a >> b : 0;
	case DW_OP_shra:
		return (uint64_t)(signed_a >> (b < 64 ? b : 63));
	case DW_OP_eq:
		return a == b;
	case DW_OP_ne:
		return a != b;
	case DW_OP_lt:
		return signed_a < signed_b;
	case DW_OP_le:
		return signed_a <= signed_b;
	case DW_OP_gt:
		return signed_a > signed_b;
	case DW_OP_ge:
		return signed_a >= signed_b;
	default:
		return fail(run);
	}
}

/* Takes the operands of an operation that has a result. */
static uint64_t result_of(struct evaluation *run, const Dwarf_Op *op)
{
	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		return (uint64_t)(op->atom - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_consts:
		return op->number;
	case DW_OP_reg0 ... DW_OP_reg31:
		return value_of_register(run, (uint64_t)(op->atom - DW_OP_reg0));
	case DW_OP_regx:
		return value_of_register(run, op->number);
	case DW_OP_breg0 ... DW_OP_breg31:
		return value_of_register(run, (uint64_t)(op->atom - DW_OP_breg0)) + op->number;
	case DW_OP_bregx:
		return value_of_register(run, op->number) + op->number2;
	case DW_OP_call_frame_cfa:
		return run->cfa ? *run->cfa : fail(run);
	case DW_OP_dup:
		return peek(run, 0);
	case DW_OP_over:
		return peek(run, 1);
	case DW_OP_pick:
		return peek(run, op->number);
	case DW_OP_deref:
		return dereference(run, sizeof(uint64_t));
	case DW_OP_deref_size:
		return dereference(run, op->number);
	case DW_OP_plus_uconst:
		return pop(run) + op->number;
	case DW_OP_abs:
		return (int64_t)peek(run, 0) < 0 ? -pop(run) : pop(run);
	case DW_OP_neg:
		return -pop(run);
	case DW_OP_not:
		return ~pop(run);
	default:
		return combine(run, op->atom);
	}
}

/* A jump counts in bytes from its own end, and may lead to the end of the expression. */
static size_t target_of(struct evaluation *run, const struct expression *expression,
			const Dwarf_Op *jump)
{
	const int size_of_jump = 3;
	int64_t offset = (int64_t)jump->offset + size_of_jump + (int16_t)jump->number;
	int64_t last = (int64_t)expression->ops[expression->nr_ops - 1].offset;

	for (size_t i = 0; i < expression->nr_ops; i++)
		if (offset >= 0 && expression->ops[i].offset == (uint64_t)offset)
			return i;
	return offset > last ? expression->nr_ops : fail(run);
}

/* Returns the index of the operation that follows. */
static size_t execute(struct evaluation *run, const struct expression *expression, size_t index)
{
	const Dwarf_Op *op = &expression->ops[index];
	uint64_t result;

	switch (op->atom) {
	case DW_OP_skip:
		return target_of(run, expression, op);
	case DW_OP_bra:
		return pop(run) ? target_of(run, expression, op) : index + 1;
	case DW_OP_drop:
		pop(run);
		break;
	case DW_OP_swap:
		sink_top(run, 2);
		break;
	case DW_OP_rot:
		sink_top(run, 3);
		break;
	case DW_OP_nop:
		break;
	default:
		result = result_of(run, op);
		run->stack[run->depth++] = result;
	}
	return index + 1;
}

bool expression_evaluate(const struct expression *expression, struct thread_state *state,
			 const uint64_t *cfa, uint64_t *value)
{
	struct evaluation run = { state, cfa };
	size_t next = 0;

	for (int i = 0; i < MOST_OPERATIONS && next < expression->nr_ops && !run.failed; i++)
		next = execute(&run, expression, next);
	*value = pop(&run);
	return next == expression->nr_ops && !run.failed;
}
