#include "util/code/machine/decoder.h"

struct decoded *decoding_add(struct decoding *decoding, const cs_insn *instruction)
{
	const size_t usual_size = 4; /* of an instruction, in bytes */

	array_reserve(&decoding->instructions, decoding->bytes.len / usual_size);

	struct decoded *decoded = array_add(&decoding->instructions);

	decoded->address = instruction->address;
	decoded->kind = INSTRUCTION_OTHER;
	decoded->mnemonic = arena_copy(decoding->strings, span_of(instruction->mnemonic));
	decoded->operands = arena_copy(decoding->strings, span_of(instruction->op_str));
	return decoded;
}
