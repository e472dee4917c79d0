#include "util/symbol/symbol-lists.h"

#include "util/base/alloc.h"
#include "util/symbol/elf-file.h"

#include <ctype.h>
#include <unistd.h>

enum {
	LONGEST_LINE = 1 << 20,
	BLOCK_SIZE = 64 << 10,
};

typedef void line_handler(struct span line, void *context);

static void hand_over(struct span line, line_handler *take, void *context)
{
	if (line.len && line.len <= LONGEST_LINE)
		take((struct span){ line.at, strnlen(line.at, line.len) }, context);
}

/* Calls `take` with each line that is not too long. A file that cannot be opened has none. */
static void read_lines(const char *path, line_handler *take, void *context)
{
	int fd = open_regular_file(path);

	if (fd < 0)
		return;
	char *buffer = must_reallocarray(NULL, LONGEST_LINE + 1 + BLOCK_SIZE, 1);
	size_t held = 0;
	ssize_t got;

	while ((got = read(fd, buffer + held, BLOCK_SIZE)) > 0) {
		const char *line = buffer, *end = buffer + held + got, *newline;

		for (; (newline = memchr(line, '\n', (size_t)(end - line))); line = newline + 1)
			hand_over(span_between(line, newline), take, context);

		/* Of a line that is too long, enough is held to tell so. */
		held = MIN((size_t)(end - line), (size_t)LONGEST_LINE + 1);
		memmove(buffer, line, held);
	}
	hand_over((struct span){ buffer, held }, take, context);
	free(buffer);
	close(fd);
}

/*
 * Takes a hex number, and the blank that must follow it, off `text`. All threads wait for the
 * kernel's list, and strtoull() would double that time.
 */
static bool take_hex(struct span *text, uint64_t *out)
{
	const char *at = text->at, *end = span_end(*text);
	uint64_t value = 0;

	while (at < end && isspace((unsigned char)*at))
		at++;
	if (end - at > 2 && at[0] == '0' && tolower((unsigned char)at[1]) == 'x')
		at += 2;
	const char *first = at;

	/* The low half of a letter counts from 1, and only letters have bit 6. */
	for (; at < end && isxdigit((unsigned char)*at) && !(value >> 60); at++)
		value = value << 4 | (uint64_t)((*at & 0xf) + 9 * (*at >> 6));
	if (at == first || at == end || !isblank((unsigned char)*at))
		return false;
	*out = value;
	*text = span_between(at + 1, end);
	return true;
}

static bool is_code(char type)
{
	return type == 'T' || type == 't' || type == 'W' || type == 'w';
}

static bool is_data(char type)
{
	return type == 'D' || type == 'd' || type == 'B' || type == 'b';
}

struct kernel_tables {
	struct symtab *kernel;
	struct module_symbols *modules;
};

static void add_kernel_symbol(struct span line, void *context)
{
	const struct kernel_tables *tables = context;
	struct module_symbols *modules = tables->modules;
	struct symtab *table = tables->kernel;
	struct span name;
	uint64_t address;

	if (!take_hex(&line, &address) || !address || !line.len ||
	    !(is_code(*line.at) || is_data(*line.at)))
		return;
	name = span_trim(span_skip(line, 1));
	if (name.len && name.at[name.len - 1] == ']') {
		if (!is_code(*line.at))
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

static void add_jit_symbol(struct span line, void *table)
{
	uint64_t start, size;

	if (take_hex(&line, &start) && take_hex(&line, &size) && size && span_trim(line).len)
		symtab_add(table, start, size, BINDING_GLOBAL, span_trim(line));
}

bool jit_map_read(const char *path, struct symtab *table)
{
	table->latest_wins = true;
	read_lines(path, add_jit_symbol, table);
	return table->symbols.nr;
}
