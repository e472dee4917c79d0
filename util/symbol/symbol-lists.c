#include "util/symbol/symbol-lists.h"

#include "util/base/alloc.h"
#include "util/symbol/elf-file.h"

#include <ctype.h>
#include <stdio.h>

#define LONGEST_LINE 8192
#define LIST_BUFFER (64 << 10)

/* The kernel's list has megabytes, and all threads wait for it. */
static FILE *open_list(const char *path, char buffer[LIST_BUFFER])
{
	int fd = open_regular_file(path);

	if (fd < 0)
		return NULL;
	FILE *file = must_alloc(fdopen(fd, "r"));

	setvbuf(file, buffer, _IOFBF, LIST_BUFFER);
	return file;
}

/* An overlong line loses its end. */
static bool read_line(FILE *file, char line[LONGEST_LINE])
{
	if (!file || !fgets_unlocked(line, LONGEST_LINE, file))
		return false;
	if (!strchr(line, '\n'))
		for (int c = 0; c != '\n' && c != EOF;)
			c = getc_unlocked(file);
	return true;
}

/* Takes a hex number, and the blank that must follow it, off `text`. */
static bool take_hex(char **text, uint64_t *value)
{
	char *start = *text;

	*value = strtoull(start, text, 16);
	return *text > start && isblank((unsigned char)*(*text)++);
}

static void add_kernel_symbol(char *line, struct symtab *table, struct module_symbols *modules)
{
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
	char buffer[LIST_BUFFER], line[LONGEST_LINE];
	FILE *file = open_list(path, buffer);

	while (read_line(file, line))
		add_kernel_symbol(line, kernel, modules);
	if (file)
		fclose(file);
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

bool jit_map_read(const char *path, struct symtab *table)
{
	char buffer[LIST_BUFFER], line[LONGEST_LINE];
	FILE *file = open_list(path, buffer);
	uint64_t start, size;

	table->latest_wins = true;
	while (read_line(file, line)) {
		char *rest = line;

		if (take_hex(&rest, &start) && take_hex(&rest, &size) && size &&
		    span_trim(span_of(rest)).len)
			symtab_add(table, start, size, BINDING_GLOBAL, span_trim(span_of(rest)));
	}
	if (file)
		fclose(file);
	return table->symbols.nr;
}
