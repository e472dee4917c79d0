#include "util/symbol/debug/signature.h"

#include "util/symbol/debug/entry.h"

#include <dwarf.h>

void signature_add(struct strbuf *out, Dwarf_Die *function)
{
	const char *mangled = entry_string(function, DW_AT_linkage_name);

	strbuf_addstr(out, mangled ?: entry_string(function, DW_AT_name) ?: "?");
}
