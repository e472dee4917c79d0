/* Reads an ELF file's symbols, at the addresses that it was linked for. */
#ifndef UTIL_SYMBOL_ELF_SYMBOLS_H
#define UTIL_SYMBOL_ELF_SYMBOLS_H

#include "util/symbol/elf-file.h"
#include "util/symbol/symtab.h"

/* Adds the code and data symbols of ".symtab" or ".dynsym". */
void elf_add_symbols(struct symtab *table, const struct elf_file *file, const char *section);

/* Adds the thread-local variables, at their offsets in a thread's block. */
void elf_add_thread_symbols(struct symtab *table, const struct elf_file *file, const char *section);

#endif
