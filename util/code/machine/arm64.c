/*
 * An address takes two instructions here: adrp puts its page in a register, and a later add, load
 * or store adds the rest. So this follows what the registers hold along the jumps.
 */
#include "util/code/machine/decoder.h"

enum {
	NR_REGISTERS = 31,
	NO_REGISTER = NR_REGISTERS, /* or the stack pointer */
	LINK_REGISTER = 30,
	FRAME_POINTER = 29,
	NR_ARGUMENTS = 8,
	CALL_CLOBBERS = 0x7ffff | 1 << LINK_REGISTER,
	PAGE_BITS = 12,
	MOST_THREAD_PAGES = 16, /* a larger number is taken for a constant */
};

#define NOP 0xd503201f

/* The first half of a reference. */
struct half {
	bool is_known;
	bool is_vague; /* it may be one, so the number that is added to it says nothing */
	enum reference_kind kind;
	uint64_t value;
};

struct registers {
	struct half of[NR_REGISTERS + 1];
};

/* What the second pass needs to know of an instruction. */
struct step {
	uint32_t word;
	uint32_t written; /* a bit for each register */
	bool ends_block;  /* the next instruction does not follow it */
	bool is_visited;
};

struct reader {
	struct decoding *decoding;
	ARRAY(struct step) steps; /* one for each instruction */
	bool follows_nop;

	/* For code that no jump is seen to reach: the cases of a switch, and exception handlers. */
	struct registers at_switch;
	bool has_switch;
	uint32_t held_in_calls; /* a bit for each register that had a half */
};

static uint32_t bits(uint32_t word, int lowest, int count)
{
	return word >> lowest & ((1U << count) - 1);
}

static bool is_adrp(uint32_t word)
{
	return (word & 0x9f000000) == 0x90000000;
}

static bool is_adr(uint32_t word)
{
	return (word & 0x9f000000) == 0x10000000;
}

static bool is_add_immediate(uint32_t word)
{
	return (word & 0xff800000) == 0x91000000;
}

static bool is_literal_load(uint32_t word)
{
	return (word & 0x3b000000) == 0x18000000;
}

static bool is_access_at_offset(uint32_t word)
{
	return (word & 0x3b000000) == 0x39000000;
}

static bool is_register_move(uint32_t word)
{
	return (word & 0xffe0ffe0) == 0xaa0003e0;
}

static bool reads_thread_pointer(uint32_t word)
{
	return (word & 0xffffffe0) == 0xd53bd040;
}

/* The linker writes a thread-local offset as movz with lsl 16, and then movk. */
static bool is_upper_movz(uint32_t word)
{
	return (word & 0xffe00000) == 0xd2a00000;
}

static bool is_lower_movk(uint32_t word)
{
	return (word & 0xffe00000) == 0xf2800000;
}

static unsigned access_size(uint32_t word)
{
	bool is_vector = bits(word, 26, 1) && bits(word, 23, 1);

	return is_vector ? 16 : 1U << bits(word, 30, 2);
}

static unsigned number_of(const cs_arm64_op *operand)
{
	unsigned reg = operand->type == ARM64_OP_MEM ? operand->mem.base : operand->reg;

	if (operand->type != ARM64_OP_REG && operand->type != ARM64_OP_MEM)
		return NO_REGISTER;
	if (reg >= ARM64_REG_X0 && reg <= ARM64_REG_X28)
		return reg - ARM64_REG_X0;
	if (reg >= ARM64_REG_W0 && reg <= ARM64_REG_W30)
		return reg - ARM64_REG_W0;
	if (reg == ARM64_REG_X29)
		return FRAME_POINTER;
	return reg == ARM64_REG_X30 ? LINK_REGISTER : NO_REGISTER;
}

static bool starts_with_any(const char *mnemonic, const char *prefixes)
{
	struct span rest = span_of(prefixes), prefix;

	while (span_next(&rest, ' ', &prefix))
		if (!strncmp(mnemonic, prefix.at, prefix.len))
			return true;
	return false;
}

/* Capstone 4 is not reliable about which operands are written. */
static uint32_t find_written(const cs_insn *instruction)
{
	const cs_arm64 *arm = &instruction->detail->arm64;
	size_t nr_results = 1;
	uint32_t written = 0;

	if (instruction->id == ARM64_INS_BL || instruction->id == ARM64_INS_BLR)
		return CALL_CLOBBERS;
	if (starts_with_any(instruction->mnemonic, "ldp ldnp ldxp ldaxp"))
		nr_results = 2;
	else if (starts_with_any(instruction->mnemonic,
				 "str stur stp stnp stlr cmp cmn ccm tst cb tbz tbnz br ret"))
		nr_results = 0;
	for (size_t i = 0; i < arm->op_count; i++)
		if (arm->operands[i].type == ARM64_OP_MEM ? arm->writeback : i < nr_results)
			written |= 1U << number_of(&arm->operands[i]);
	return written;
}

static bool is_stack(unsigned reg)
{
	return reg == ARM64_REG_SP || reg == ARM64_REG_X29;
}

static bool uses_stack(const cs_arm64 *arm)
{
	for (size_t i = 0; i < arm->op_count; i++) {
		const cs_arm64_op *operand = &arm->operands[i];

		if ((operand->type == ARM64_OP_REG && is_stack(operand->reg)) ||
		    (operand->type == ARM64_OP_MEM && is_stack(operand->mem.base)))
			return true;
	}
	return false;
}

static const cs_arm64_op *find_immediate(const cs_arm64 *arm)
{
	for (size_t i = arm->op_count; i--;)
		if (arm->operands[i].type == ARM64_OP_IMM)
			return &arm->operands[i];
	return NULL;
}

/* It takes the place of all from the last operand that starts with '#', or else the first. */
static struct blank *set_blank(struct decoded *out, enum reference_kind kind, uint64_t value,
			       bool is_last)
{
	const char *text = out->operands, *mark = is_last ? strrchr(text, '#') : strchr(text, '#');
	size_t end = strcspn(text, "]");

	out->nr_blanks = 1;
	out->blanks[0] = (struct blank){
		.reference = { .kind = kind, .value = value },
		.start = mark ? (size_t)(mark - text) : end,
		.end = end,
	};
	return out->blanks;
}

static void take_constant(struct decoded *out, const cs_arm64_op *immediate)
{
	unsigned shift = immediate->shift.type == ARM64_SFT_LSL ? immediate->shift.value : 0;
	struct blank *blank =
		set_blank(out, REFERENCE_CONSTANT, (uint64_t)immediate->imm << shift, false);

	/* Only the number is blanked, since a shift or a condition may follow it. */
	blank->start = blank->end = strlen(out->operands);
	blank->is_immediate = true;
	if (out->argument && starts_with_any(out->mnemonic, "mov") && !shift)
		blank->start = strcspn(out->operands, "#");
}

static void take_operands(struct decoded *out, const cs_insn *instruction, uint32_t word)
{
	const cs_arm64 *arm = &instruction->detail->arm64;
	const cs_arm64_op *immediate = find_immediate(arm);
	const char *mnemonic = instruction->mnemonic;
	bool is_jump = !strcmp(mnemonic, "b");

	if (instruction->id == ARM64_INS_BL || instruction->id == ARM64_INS_BLR || is_jump ||
	    starts_with_any(mnemonic, "b. cbz cbnz tbz tbnz")) {
		out->kind = INSTRUCTION_CALL;
		if (!starts_with_any(mnemonic, "bl"))
			out->branch = is_jump ? BRANCH_ALWAYS : BRANCH_SOMETIMES;
		if (immediate)
			set_blank(out, REFERENCE_BRANCH, (uint64_t)immediate->imm, true);
	} else if (instruction->id == ARM64_INS_BR) {
		out->kind = INSTRUCTION_JUMP;
	} else if (immediate && (is_adr(word) || is_adrp(word) || is_literal_load(word))) {
		set_blank(out, REFERENCE_ADDRESS, (uint64_t)immediate->imm, true)->reference.size =
			is_literal_load(word) ? 4U << bits(word, 30, 2) % 3 : 0;
	} else if (uses_stack(arm) ? starts_with_any(mnemonic, "ld st mov")
				   : !immediate && starts_with_any(mnemonic, "mov fmov")) {
		out->kind = INSTRUCTION_MOVE;
	} else if (immediate && !uses_stack(arm)) {
		take_constant(out, immediate);
	}
}

/* Where the target is near enough, the linker turns adrp and add into nop and adr. This undoes it.
 */
static void restore_pair(struct reader *reader, uint32_t word)
{
	struct decoding *decoding = reader->decoding;
	struct decoded second = array_last(&decoding->instructions);
	struct span name = { second.operands, strcspn(second.operands, ",") };
	struct strbuf operands = { 0 };

	array_last(&decoding->instructions) = (struct decoded){
		.address = second.address - sizeof(word),
		.kind = INSTRUCTION_OTHER,
		.mnemonic = "adrp",
		.operands = arena_copy(decoding->strings, name),
	};
	strbuf_addf(&operands, "%.*s, %.*s, #0", SPAN_ARGS(name), SPAN_ARGS(name));
	second.mnemonic = "add";
	second.operands = arena_copy(decoding->strings, strbuf_span(&operands));
	set_blank(&second, REFERENCE_ADDRESS, second.blanks[0].reference.value, true);
	array_push(&decoding->instructions, second);
	array_push(&reader->steps, (struct step){ .word = NOP });
	strbuf_release(&operands);
}

static void take_instruction(const cs_insn *instruction, void *context)
{
	struct reader *reader = context;
	struct step step = { 0 };
	bool follows_nop = reader->follows_nop;

	memcpy(&step.word, instruction->bytes, sizeof(step.word));
	reader->follows_nop = step.word == NOP;
	if (step.word == NOP || !step.word)
		return;
	struct decoded *out = decoding_add(reader->decoding, instruction);

	if (instruction->id) {
		unsigned result = bits(step.word, 0, 5);

		step.written = find_written(instruction);
		if (result < NR_ARGUMENTS && step.written == 1U << result)
			out->argument = (int)result + 1;
		take_operands(out, instruction, step.word);
		step.ends_block = out->branch == BRANCH_ALWAYS || out->kind == INSTRUCTION_JUMP ||
				  instruction->id == ARM64_INS_RET;
	}
	reader->decoding->uses_thread_data |= reads_thread_pointer(step.word);
	if (follows_nop && is_adr(step.word))
		restore_pair(reader, step.word);
	array_push(&reader->steps, step);
}

/* The second half of a reference stands for the whole, so the first keeps only its registers. */
static struct half start_reference(struct reader *reader, struct decoded *out,
				   enum reference_kind kind, uint64_t value)
{
	const char *mark = strstr(out->operands, ", #");

	if (mark)
		out->operands =
			arena_copy(reader->decoding->strings, span_between(out->operands, mark));
	out->nr_blanks = 0;
	return (struct half){ .is_known = true, .kind = kind, .value = value };
}

/* An offset of 0 is not written, and so is added for all to have the same form. */
static void end_reference(struct reader *reader, struct decoded *out, struct half half,
			  uint32_t offset, unsigned size)
{
	if (size && !strchr(out->operands, '#')) {
		struct strbuf operands = { 0 };

		strbuf_addf(&operands, "%.*s, #0]", (int)strcspn(out->operands, "]"),
			    out->operands);
		out->operands = arena_copy(reader->decoding->strings, strbuf_span(&operands));
		strbuf_release(&operands);
	}
	out->kind = INSTRUCTION_OTHER;
	if (half.is_vague)
		set_blank(out, REFERENCE_CONSTANT, 0, false);
	else
		set_blank(out, half.kind, half.value + offset, false)->reference.size = size;
}

static void execute(struct reader *reader, size_t index, struct registers *registers)
{
	struct decoded *out = &reader->decoding->instructions.at[index];
	const struct step *step = &reader->steps.at[index];
	uint32_t word = step->word, offset = bits(word, 10, 12);
	struct half base = registers->of[bits(word, 5, 5)], result = { 0 };
	struct half *target = &registers->of[bits(word, 0, 5)];
	bool has_threads = reader->decoding->uses_thread_data;

	if (is_adrp(word) && out->nr_blanks)
		result = start_reference(reader, out, REFERENCE_ADDRESS,
					 out->blanks[0].reference.value);
	else if (is_add_immediate(word) && bits(word, 22, 1) && has_threads &&
		 bits(word, 5, 5) != NO_REGISTER && offset < MOST_THREAD_PAGES)
		result = start_reference(reader, out, REFERENCE_THREAD, offset << PAGE_BITS);
	else if (is_upper_movz(word) && has_threads && !bits(word, 5, 16))
		result = start_reference(reader, out, REFERENCE_THREAD, 0);
	else if (is_lower_movk(word) && target->is_known)
		end_reference(reader, out, *target, bits(word, 5, 16), 0);
	else if (is_add_immediate(word) && base.is_known)
		end_reference(reader, out, base, offset, 0);
	else if (is_access_at_offset(word) && base.is_known)
		end_reference(reader, out, base, offset * access_size(word), access_size(word));
	else if (is_register_move(word))
		result = registers->of[bits(word, 16, 5)];

	for (int i = 0; i < NR_REGISTERS; i++)
		if (step->written >> i & 1)
			registers->of[i].is_known = false;
	if (result.is_known && target != &registers->of[NO_REGISTER])
		*target = result;
}

struct path {
	size_t index;
	struct registers registers;
};

static void note_switch(struct reader *reader, const struct registers *registers)
{
	for (int i = 0; i < NR_REGISTERS; i++) {
		struct half *half = &reader->at_switch.of[i], other = registers->of[i];

		if (!reader->has_switch)
			*half = other;
		else if (half->is_known != other.is_known ||
			 (half->is_known && half->value != other.value))
			*half = (struct half){ .is_known = true, .is_vague = true };
	}
	reader->has_switch = true;
}

static void note_call(struct reader *reader, const struct registers *registers)
{
	for (int i = 0; i < NR_REGISTERS; i++)
		reader->held_in_calls |= (uint32_t)registers->of[i].is_known << i;
}

static struct registers guess_registers(const struct reader *reader)
{
	struct registers registers = reader->at_switch;

	for (int i = 0; i < NR_REGISTERS; i++)
		if (!registers.of[i].is_known && (reader->held_in_calls >> i & 1))
			registers.of[i] = (struct half){ .is_known = true, .is_vague = true };
	return registers;
}

/* Code that uses a page must find it there whichever way it came, so one visit is enough. */
static void follow(struct reader *reader, size_t start)
{
	const struct decoding *decoding = reader->decoding;
	ARRAY(struct path) paths = { 0 };

	array_push(&paths, (struct path){ start, guess_registers(reader) });
	while (paths.nr) {
		struct path path = paths.at[--paths.nr];

		for (size_t i = path.index; i < reader->steps.nr && !reader->steps.at[i].is_visited;
		     i++) {
			const struct decoded *instruction = &decoding->instructions.at[i];
			uint64_t to = instruction->blanks[0].reference.value;

			reader->steps.at[i].is_visited = true;
			execute(reader, i, &path.registers);
			if (instruction->branch != BRANCH_NONE &&
			    to - decoding->address < decoding->bytes.len) {
				path.index =
					array_upper_bound(&decoding->instructions, address, to - 1);
				array_push(&paths, path);
			}
			if (instruction->kind == INSTRUCTION_JUMP)
				note_switch(reader, &path.registers);
			if (reader->steps.at[i].written == CALL_CLOBBERS)
				note_call(reader, &path.registers);
			if (reader->steps.at[i].ends_block)
				break;
		}
	}
	array_release(&paths);
}

bool decode_arm64(struct decoding *decoding)
{
	struct reader reader = { decoding };
	bool is_decoded = disassemble(CS_ARCH_ARM64, CS_MODE_ARM, decoding->bytes,
				      decoding->address, take_instruction, &reader);

	for (size_t i = 0; i < reader.steps.nr; i++)
		if (!reader.steps.at[i].is_visited)
			follow(&reader, i);
	array_release(&reader.steps);
	return is_decoded;
}
