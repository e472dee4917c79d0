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
	CALL_RESULTS =
		1 | 2 | 1 << LINK_REGISTER, /* gcc keeps pages in others that a callee spares */
	PAGE_BITS = 12,
	MOST_THREAD_PAGES = 16, /* a larger number is taken for a constant */
};

#define NOP 0xd503201f

/* The first half of a reference. */
struct half {
	bool is_known;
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
	bool is_target;
	bool is_visited;
};

struct reader {
	struct decoding *decoding;
	ARRAY(struct step) steps; /* one for each instruction */
	bool follows_nop;
	struct registers at_switch; /* for code that no jump is seen to reach */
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
		return CALL_RESULTS;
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

	/* Only an argument's number is blanked, since it may be __LINE__. */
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

/* If the register is not known to hold the first half, it still may, as after a spill. */
static void end_reference(struct decoded *out, struct half half, uint32_t offset, unsigned size)
{
	struct blank *blank = half.is_known ? set_blank(out, half.kind, half.value + offset, false)
					    : set_blank(out, REFERENCE_IN_PAGE, offset, false);

	if (half.is_known)
		out->kind = INSTRUCTION_OTHER;
	blank->reference.size = size;
	blank->is_immediate = !size;
	/* An offset of 0 is not written, and nor is its comma. */
	blank->start -= blank->start < blank->end ? strlen(", ") : 0;
	blank->lead = ", ";
}

/* Where the target is near enough, the linker turns adrp and add into nop and adr. This undoes it.
 */
static void restore_pair(struct reader *reader, uint32_t word)
{
	struct decoding *decoding = reader->decoding;
	struct decoded second = array_last(&decoding->instructions);
	uint64_t target = second.blanks[0].reference.value;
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
	end_reference(&second, (struct half){ true, REFERENCE_ADDRESS, target }, 0, 0);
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
	if (kind == REFERENCE_ADDRESS)
		array_push(&reader->decoding->pages, value);
	return (struct half){ .is_known = true, .kind = kind, .value = value };
}

static void execute(struct reader *reader, size_t index, struct registers *registers)
{
	struct decoded *out = &reader->decoding->instructions.at[index];
	const struct step *step = &reader->steps.at[index];
	uint32_t word = step->word, offset = bits(word, 10, 12);
	struct half base = registers->of[bits(word, 5, 5)], result = { 0 };
	struct half *target = &registers->of[bits(word, 0, 5)];
	bool may_have_half = base.is_known || bits(word, 5, 5) < FRAME_POINTER;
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
		end_reference(out, *target, bits(word, 5, 16), 0);
	else if (is_add_immediate(word) && !bits(word, 22, 1) && may_have_half)
		end_reference(out, base, offset, 0);
	else if (is_access_at_offset(word) && may_have_half)
		end_reference(out, base, offset * access_size(word), access_size(word));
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

/* The index of the instruction that it jumps to, or one past the last. */
static size_t target_of(const struct decoding *decoding, const struct decoded *instruction)
{
	uint64_t to = instruction->blanks[0].reference.value;

	if (instruction->branch == BRANCH_NONE || to - decoding->address >= decoding->bytes.len)
		return decoding->instructions.nr;
	return array_upper_bound(&decoding->instructions, address, to - 1);
}

/* A call may never return. If a jump leads to what follows it, that is the safer way there. */
static bool may_not_return(const struct reader *reader, size_t index)
{
	return reader->steps.at[index].written == CALL_RESULTS && index + 1 < reader->steps.nr &&
	       reader->steps.at[index + 1].is_target;
}

/* Code that uses a page must find it there whichever way it came, so one visit is enough. */
static void follow(struct reader *reader, size_t start)
{
	const struct decoding *decoding = reader->decoding;
	ARRAY(struct path) paths = { 0 }, doubtful = { 0 };

	array_push(&paths, (struct path){ start, reader->at_switch });
	while (paths.nr || doubtful.nr) {
		struct path path = paths.nr ? paths.at[--paths.nr] : doubtful.at[--doubtful.nr];

		for (size_t i = path.index; i < reader->steps.nr && !reader->steps.at[i].is_visited;
		     i++) {
			const struct decoded *instruction = &decoding->instructions.at[i];

			reader->steps.at[i].is_visited = true;
			execute(reader, i, &path.registers);
			path.index = target_of(decoding, instruction);
			if (path.index < reader->steps.nr)
				array_push(&paths, path);
			if (instruction->kind == INSTRUCTION_JUMP)
				reader->at_switch = path.registers;
			if (may_not_return(reader, i))
				array_push(&doubtful, (struct path){ i + 1, path.registers });
			if (reader->steps.at[i].ends_block || may_not_return(reader, i))
				break;
		}
	}
	array_release(&paths);
	array_release(&doubtful);
}

bool decode_arm64(struct decoding *decoding)
{
	struct reader reader = { decoding };
	bool is_decoded =
		disassemble(decoding->disassembler, CS_ARCH_ARM64, CS_MODE_ARM, decoding->bytes,
			    decoding->address, take_instruction, &reader);

	array_for_each(instruction, &decoding->instructions)
		if (target_of(decoding, instruction) < reader.steps.nr)
			reader.steps.at[target_of(decoding, instruction)].is_target = true;
	for (size_t i = 0; i < reader.steps.nr; i++)
		if (!reader.steps.at[i].is_visited)
			follow(&reader, i);
	array_release(&reader.steps);
	return is_decoded;
}
