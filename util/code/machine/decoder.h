/* What each CPU's decoder makes of a symbol's bytes, before any address is given a name. */
#ifndef UTIL_CODE_MACHINE_DECODER_H
#define UTIL_CODE_MACHINE_DECODER_H

#include "util/code/instruction.h"
#include "util/code/machine/agreement.h"
#include "util/code/machine/disassembler.h"

/* A reference, and the part of the operands that spells it. */
struct blank {
	struct reference reference;
	size_t start, end;
	const char *lead; /* what goes before a name that is put there, or NULL */
	bool is_immediate;
};

/* When a jump to a fixed place is taken. */
enum branch {
	BRANCH_NONE,
	BRANCH_ALWAYS,
	BRANCH_SOMETIMES,
};

struct decoded {
	uint64_t address;
	enum instruction_kind kind; /* a call may still turn out to be a jump */
	enum branch branch;
	const char *mnemonic, *operands;
	struct blank blanks[2]; /* from left to right */
	size_t nr_blanks;
	int argument; /* which argument of a call its result would be, from 1; or 0 */
};

struct decoding {
	uint64_t address;
	struct span bytes;
	struct arena *strings;
	struct disassembler *disassembler;

	ARRAY(struct decoded) instructions; /* without padding */
	page_list pages;
	bool uses_thread_data;
	bool is_garbled; /* an unknown instruction hides where the next one starts */
};

/* False if Capstone cannot be loaded, or was built without that CPU. */
bool decode_x86_64(struct decoding *decoding);
bool decode_arm64(struct decoding *decoding);

/* Adds an instruction without blanks. The pointer holds until the next call. */
struct decoded *decoding_add(struct decoding *decoding, const cs_insn *instruction);

#endif
