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

static bool open_for(struct disassembler *disassembler, cs_arch arch, cs_mode mode)
{
	void *library = disassembler->library ? disassembler->library : load();

	disassembler->library = library;
	if (!library || CALL(library, cs_open, arch, mode, &disassembler->handle) != CS_ERR_OK)
		return false;
	CALL(library, cs_option, disassembler->handle, CS_OPT_DETAIL, CS_OPT_ON);
	CALL(library, cs_option, disassembler->handle, CS_OPT_SKIPDATA, CS_OPT_ON);
	disassembler->instruction = must_alloc(CALL(library, cs_malloc, disassembler->handle));
	disassembler->next = dlsym(library, "cs_disasm_iter");
	return true;
}

bool disassemble(struct disassembler *disassembler, cs_arch arch, cs_mode mode, struct span code,
		 uint64_t address, void (*take)(const cs_insn *, void *), void *context)
{
	const uint8_t *bytes = (const uint8_t *)code.at;

	if (!disassembler->instruction && !open_for(disassembler, arch, mode))
		return false;
	while (disassembler->next(disassembler->handle, &bytes, &code.len, &address,
				  disassembler->instruction))
		take(disassembler->instruction, context);
	return true;
}

void disassembler_release(struct disassembler *disassembler)
{
	if (disassembler->instruction) {
		CALL(disassembler->library, cs_free, disassembler->instruction, 1);
		CALL(disassembler->library, cs_close, &disassembler->handle);
	}
	if (disassembler->library)
		dlclose(disassembler->library);
	*disassembler = (struct disassembler){ 0 };
}
