/* Capstone. It is loaded on first use, since linking it adds 2 ms to the start of every run. */
#ifndef UTIL_CODE_MACHINE_DISASSEMBLER_H
#define UTIL_CODE_MACHINE_DISASSEMBLER_H

#include "util/base/error.h"
#include "util/base/span.h"

#include <capstone.h>

/* Fails if the library is not installed. */
int disassembler_check(struct error *err);

/*
 * A zeroed disassembler opens on first use, which is slow. Use it for one kind of CPU, and from one
 * thread.
 */
struct disassembler {
	void *library;
	csh handle;
	cs_insn *instruction; /* NULL until it is open */
	typeof(&cs_disasm_iter) next;
};

/* Calls `take` for each instruction. Invalid bytes are passed with id 0 and no details. */
bool disassemble(struct disassembler *disassembler, cs_arch arch, cs_mode mode, struct span code,
		 uint64_t address, void (*take)(const cs_insn *, void *), void *context);

void disassembler_release(struct disassembler *disassembler);

#endif
