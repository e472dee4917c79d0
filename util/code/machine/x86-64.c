#include "util/code/machine/decoder.h"

#include <ctype.h>

#define STACK_GUARD 0x28 /* its offset from the thread pointer */

static bool is_in_group(const cs_insn *instruction, int group)
{
	return memchr(instruction->detail->groups, group, instruction->detail->groups_count);
}

static bool is_on_stack(const cs_x86_op *operand)
{
	return operand->type == X86_OP_MEM && operand->mem.index == X86_REG_INVALID &&
	       (operand->mem.base == X86_REG_RSP || operand->mem.base == X86_REG_RBP);
}

static bool is_move(const cs_insn *instruction)
{
	static const char *const moves[] = { "mov",    "movq",	 "movd",   "movss",  "movsd",
					     "movaps", "movapd", "movups", "movupd", "movdqa",
					     "movdqu", "push",	 "pop",	   "xchg" };
	const cs_x86 *x86 = &instruction->detail->x86;
	const char *mnemonic = instruction->mnemonic + (instruction->mnemonic[0] == 'v');

	for (size_t i = 0; i < x86->op_count; i++)
		if (x86->operands[i].type != X86_OP_REG && !is_on_stack(&x86->operands[i]))
			return false;
	for (size_t i = 0; i < ARRAY_SIZE(moves); i++)
		if (!strcmp(mnemonic, moves[i]))
			return true;
	return false;
}

static int argument_in(x86_reg reg)
{
	static const x86_reg arguments[][2] = {
		{ X86_REG_RDI, X86_REG_EDI }, { X86_REG_RSI, X86_REG_ESI },
		{ X86_REG_RDX, X86_REG_EDX }, { X86_REG_RCX, X86_REG_ECX },
		{ X86_REG_R8, X86_REG_R8D },  { X86_REG_R9, X86_REG_R9D },
	};

	for (size_t i = 0; i < ARRAY_SIZE(arguments); i++)
		if (reg == arguments[i][0] || reg == arguments[i][1])
			return (int)i + 1;
	return 0;
}

/* Capstone 4 says that these two load a whole vector. */
static unsigned size_loaded(const cs_insn *instruction, const cs_x86_op *operand)
{
	if (strstr(instruction->mnemonic, "comisd"))
		return sizeof(double);
	return strstr(instruction->mnemonic, "comiss") ? sizeof(float) : operand->size;
}

/* The displacement is the last term between the brackets, and is left out if it is 0. */
static void add_displacement(struct decoded *out, const cs_insn *instruction,
			     const cs_x86_op *operand)
{
	const char *text = out->operands, *open = strchr(text, '['), *close = strchr(text, ']');
	const x86_op_mem *memory = &operand->mem;

	if (!open || !close || memory->base == X86_REG_RSP)
		return;
	bool is_relative = memory->base == X86_REG_RIP;
	bool is_alone = is_relative || (!memory->base && !memory->index);
	const char *space = memrchr(open, ' ', (size_t)(close - open)), *start = close;
	struct blank *blank = &out->blanks[out->nr_blanks++];

	if (is_alone)
		start = open + 1;
	else if (space && isdigit((unsigned char)space[1]))
		start = space - strlen(" +");
	*blank = (struct blank){
		.reference = { .kind = REFERENCE_NUMBER, .value = (uint64_t)memory->disp },
		.start = (size_t)(start - text),
		.end = (size_t)(close - text),
		.lead = is_alone ? NULL : " + ",
	};
	if (is_alone && instruction->id != X86_INS_LEA)
		blank->reference.size = size_loaded(instruction, operand);
	if (is_relative) {
		blank->reference.kind = REFERENCE_ADDRESS;
		blank->reference.value += instruction->address + instruction->size;
	} else if (memory->segment == X86_REG_FS && memory->disp < 0) {
		blank->reference.kind = REFERENCE_THREAD;
	}
}

/* It is the last operand. */
static void add_immediate(struct decoded *out, const cs_insn *instruction, const cs_x86_op *operand)
{
	const cs_x86_op *first = instruction->detail->x86.operands;
	const char *space = strrchr(out->operands, ' ');

	if (first->type == X86_OP_REG && first->reg == X86_REG_RSP)
		return;
	out->blanks[out->nr_blanks++] = (struct blank){
		.reference = { .kind = out->kind == INSTRUCTION_CALL ? REFERENCE_BRANCH
								     : REFERENCE_NUMBER,
			       .value = (uint64_t)operand->imm },
		.start = space ? (size_t)(space + 1 - out->operands) : 0,
		.end = strlen(out->operands),
		.is_immediate = true,
	};
}

static enum instruction_kind kind_of(const cs_insn *instruction)
{
	const cs_x86_op *first = instruction->detail->x86.operands;

	if (is_in_group(instruction, X86_GRP_CALL) ||
	    is_in_group(instruction, X86_GRP_BRANCH_RELATIVE))
		return INSTRUCTION_CALL;
	if (is_in_group(instruction, X86_GRP_JUMP))
		return first->type == X86_OP_IMM ||
				       (first->type == X86_OP_MEM && first->mem.base == X86_REG_RIP)
			       ? INSTRUCTION_CALL
			       : INSTRUCTION_JUMP;
	return is_move(instruction) ? INSTRUCTION_MOVE : INSTRUCTION_OTHER;
}

static void take_instruction(const cs_insn *instruction, void *context)
{
	struct decoding *decoding = context;

	if (instruction->id == X86_INS_NOP || instruction->id == X86_INS_INT3)
		return;
	struct decoded *out = decoding_add(decoding, instruction);

	decoding->is_garbled |= !instruction->id;
	if (!instruction->id)
		return;
	const cs_x86 *x86 = &instruction->detail->x86;

	out->kind = kind_of(instruction);
	if (out->kind == INSTRUCTION_CALL && instruction->id != X86_INS_CALL)
		out->branch = instruction->id == X86_INS_JMP ? BRANCH_ALWAYS : BRANCH_SOMETIMES;
	if (x86->op_count && x86->operands[0].type == X86_OP_REG)
		out->argument = argument_in(x86->operands[0].reg);
	for (size_t i = 0; i < x86->op_count; i++) {
		const cs_x86_op *operand = &x86->operands[i];

		if (operand->type == X86_OP_IMM && i + 1 == x86->op_count)
			add_immediate(out, instruction, operand);
		if (operand->type != X86_OP_MEM || out->nr_blanks)
			continue;
		add_displacement(out, instruction, operand);
		decoding->uses_thread_data |=
			operand->mem.segment == X86_REG_FS && operand->mem.disp != STACK_GUARD;
	}
}

bool decode_x86_64(struct decoding *decoding)
{
	return disassemble(decoding->disassembler, CS_ARCH_X86, CS_MODE_64, decoding->bytes,
			   decoding->address, take_instruction, decoding);
}
