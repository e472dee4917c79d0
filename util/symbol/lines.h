/* The source lines in an ELF file's DWARF. Use a table from one thread at a time. */
#ifndef UTIL_SYMBOL_LINES_H
#define UTIL_SYMBOL_LINES_H

#include "util/symbol/debug/place.h"
#include "util/symbol/debug/source-tree.h"
#include "util/symbol/elf-file.h"

struct source_line {
	const char *file; /* the base name; it lasts as long as the table */
	int line;
};

struct line_table;

/* Takes over `file`. The table is empty if that is closed or has no DWARF. */
struct line_table *line_table_new(struct elf_file *file);

/* Is it empty because the DWARF could not be unpacked? */
bool line_table_is_unreadable(const struct line_table *table);

bool line_table_find(struct line_table *table, uint64_t address, struct source_line *out);

/* Adds the place of the address, and then that of each call by which it was inlined. */
void line_table_places(struct line_table *table, const struct place_query *query, place_list *out);

/* False if the DWARF shows that this is not the text that was compiled as `path`. */
bool line_table_fits(struct line_table *table, const char *path, const struct source_file *file);

void line_table_free(struct line_table *table);

#endif
