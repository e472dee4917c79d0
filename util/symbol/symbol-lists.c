#include "util/symbol/symbol-lists.h"

#include "util/base/alloc.h"
#include "util/symbol/elf-file.h"

#include <ctype.h>
#include <stdio.h>

#define LONGEST_LINE (1 << 20)

/* Unlike getline(), it keeps no more than `line` holds; a longer line comes back empty. */
static bool read_line(FILE *file, char *line)
{
	size_t len = 0;
	int c;

	for (; (c = getc_unlocked(file)) != EOF && c != '\n'; len++)
		line[MIN(len, LONGEST_LINE)] = (char)c;
	line[len > LONGEST_LINE ? 0 : len] = '\0';
	return len || c != EOF;
}

/* Calls `take` with each line. A file that cannot be opened has none. */
static void read_lines(const char *path, void (*take)(char *line, void *context), void *context)
{
	int fd = open_regular_file(path);

	if (fd < 0)
		return;
	FILE *file = must_alloc(fdopen(fd, "r"));
	char buffer[64 << 10], *line = must_calloc(LONGEST_LINE + 1, 1);

	/* The kernel's list has megabytes, and all threads wait for it. */
	setvbuf(file, buffer, _IOFBF, sizeof(buffer));
	while (read_line(file, line))
		take(line, context);
	free(line);
	fclose(file);
}

/* Takes a hex number, and the blank that must follow it, off `text`. */
static bool take_hex(char **text, uint64_t *value)
{
	char *start = *text;

	*value = strtoull(start, text, 16);
	return *text > start && isblank((unsigned char)*(*text)++);
}

struct kernel_tables {
	struct symtab *kernel;
	struct module_symbols *modules;
};

static void add_kernel_symbol(char *line, void *context)
{
	const struct kernel_tables *tables = context;
	struct module_symbols *modules = tables->modules;
	struct symtab *table = tables->kernel;
	struct span name;
	uint64_t address;

	if (!take_hex(&line, &address) || !address || !*line || !strchr("TtWwDdBb", *line))
		return;
	name = span_trim(span_of(line + 1));
	if (span_ends_with(name, "]")) {
		if (!strchr("TtWw", *line))
			return;
		uint32_t module = dict_intern(&modules->names, span_pop_word(&name));

		array_extend(&modules->tables, (size_t)module + 1);
		table = &modules->tables.at[module];
	}
	if (name.len && name.at[0] != '$')
		symtab_add(table, address, 0, BINDING_GLOBAL, name);
}

bool kallsyms_read(const char *path, struct symtab *kernel, struct module_symbols *modules)
{
	read_lines(path, add_kernel_symbol, &(struct kernel_tables){ kernel, modules });
	if (!kernel->symbols.nr)
		module_symbols_release(modules);
	array_for_each(table, &modules->tables)
		symtab_finish(table);
	return kernel->symbols.nr;
}

void module_symbols_release(struct module_symbols *modules)
{
	array_for_each(table, &modules->tables)
		symtab_release(table);
	array_release(&modules->tables);
	dict_release(&modules->names);
}

static void add_jit_symbol(char *line, void *table)
{
	uint64_t start, size;

	if (take_hex(&line, &start) && take_hex(&line, &size) && size &&
	    span_trim(span_of(line)).len)
		symtab_add(table, start, size, BINDING_GLOBAL, span_trim(span_of(line)));
}

bool jit_map_read(const char *path, struct symtab *table)
{
	table->latest_wins = true;
	read_lines(path, add_jit_symbol, table);
	return table->symbols.nr;
}
