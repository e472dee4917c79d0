#include "util/code/machine/decoder.h"

#include "util/base/alloc.h"

bool decode(struct decoding *decoding, int machine)
{
	if (machine == EM_X86_64)
		return decode_x86_64(decoding);
	return false;
}

bool disassemble(const struct decoding *decoding, cs_arch arch, cs_mode mode,
		 void (*take)(const cs_insn *, void *), void *context)
{
	const uint8_t *bytes = (const uint8_t *)decoding->bytes.at;
	size_t size = decoding->bytes.len;
	uint64_t address = decoding->address;
	csh handle;

	if (cs_open(arch, mode, &handle) != CS_ERR_OK)
		return false;
	cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);
	cs_option(handle, CS_OPT_SKIPDATA, CS_OPT_ON);
	cs_insn *instruction = must_alloc(cs_malloc(handle));

	while (cs_disasm_iter(handle, &bytes, &size, &address, instruction))
		take(instruction, context);
	cs_free(instruction, 1);
	cs_close(&handle);
	return true;
}

struct decoded *decoding_add(struct decoding *decoding, const cs_insn *instruction)
{
	struct decoded *decoded = array_add(&decoding->instructions);

	decoded->address = instruction->address;
	decoded->kind = INSTRUCTION_OTHER;
	decoded->mnemonic = arena_copy(decoding->strings, span_of(instruction->mnemonic));
	decoded->operands = arena_copy(decoding->strings, span_of(instruction->op_str));
	return decoded;
}
