#include "util/symbol/demangle.h"

#include "util/base/alloc.h"

#include <libiberty/demangle.h>
#include <stdlib.h>

void symbol_demangle(struct strbuf *out, const char *name)
{
	size_t len = strcspn(name, "@");
	char *demangled = NULL;

	if (name[0] == '_' && (name[1] == 'Z' || name[1] == 'R')) {
		char *mangled = must_strndup(name, len);

		demangled = cplus_demangle(mangled, DMGL_AUTO | DMGL_PARAMS | DMGL_ANSI);
		free(mangled);
	}
	if (demangled)
		strbuf_addf(out, "%s%s", demangled, name + len);
	else
		strbuf_addstr(out, name);
	free(demangled);
}
