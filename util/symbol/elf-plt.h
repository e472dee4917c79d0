/* Names the stubs through which an ELF file calls other objects; no symbol table lists them. */
#ifndef UTIL_SYMBOL_ELF_PLT_H
#define UTIL_SYMBOL_ELF_PLT_H

#include "util/symbol/elf-file.h"
#include "util/symbol/symtab.h"

/* Adds NAME@plt for each PLT entry. The finished table `known` names the indirect functions. */
void elf_add_plt(struct symtab *table, const struct elf_file *file, const struct symtab *known);

#endif
