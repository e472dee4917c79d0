#include "util/code/machine/disassembler.h"

#include "util/base/alloc.h"

#include <dlfcn.h>

#define QUOTED(number) #number
#define LIBRARY_OF(version) "libcapstone.so." QUOTED(version)

#define CALL(library, function, ...) ((typeof(&(function)))dlsym(library, #function))(__VA_ARGS__)

/* It stays loaded, so only the first call takes time. */
static void *load(void)
{
	return dlopen(LIBRARY_OF(CS_API_MAJOR), RTLD_LAZY | RTLD_NODELETE);
}

int disassembler_check(struct error *err)
{
	void *library = load();

	if (!library)
		return error_set(err, "cannot read machine code without Capstone: %s", dlerror());
	dlclose(library);
	return 0;
}

bool disassemble(cs_arch arch, cs_mode mode, struct span code, uint64_t address,
		 void (*take)(const cs_insn *, void *), void *context)
{
	const uint8_t *bytes = (const uint8_t *)code.at;
	void *library = load();
	csh handle;

	if (!library)
		return false;
	bool is_open = CALL(library, cs_open, arch, mode, &handle) == CS_ERR_OK;

	if (is_open) {
		CALL(library, cs_option, handle, CS_OPT_DETAIL, CS_OPT_ON);
		CALL(library, cs_option, handle, CS_OPT_SKIPDATA, CS_OPT_ON);
		cs_insn *instruction = must_alloc(CALL(library, cs_malloc, handle));
		typeof(&cs_disasm_iter) next = dlsym(library, "cs_disasm_iter");

		while (next(handle, &bytes, &code.len, &address, instruction))
			take(instruction, context);
		CALL(library, cs_free, instruction, 1);
		CALL(library, cs_close, &handle);
	}
	dlclose(library);
	return is_open;
}
