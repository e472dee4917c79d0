#include "util/input/format/perf/object-name.h"

bool is_kernel_image(struct span path)
{
	return span_starts_with(path, "[kernel.") || span_starts_with(object_name(path), "vmlinux");
}

/* The length of what makes it a module's name, or 0. */
static size_t module_suffix(struct span path)
{
	static const char *const suffixes[] = { ".ko", ".ko.gz", ".ko.xz", ".ko.zst" };

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
		if (span_ends_with(path, suffixes[i]))
			return strlen(suffixes[i]);
	return 0;
}

bool is_kernel_module(struct span path)
{
	return module_suffix(path) > 0;
}

void kernel_module_name(struct strbuf *out, struct span path)
{
	struct span name = object_name(path);

	if (span_starts_with(name, "[")) {
		strbuf_add(out, name);
		return;
	}
	name.len -= module_suffix(name);
	strbuf_addch(out, '[');
	for (size_t i = 0; i < name.len; i++)
		strbuf_addch(out, (char)(name.at[i] == '-' ? '_' : name.at[i]));
	strbuf_addch(out, ']');
}

bool is_anonymous_memory(struct span path)
{
	static const char *const prefixes[] = { "//anon", "/dev/zero", "/anon_hugepage", "[heap]",
						"[stack", "/SYSV",     "[anon:" };

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (span_starts_with(path, prefixes[i]))
			return true;
	return false;
}
