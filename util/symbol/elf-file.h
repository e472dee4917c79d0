/* An open ELF file. It is read, never mapped, since a rebuild may shrink it meanwhile. */
#ifndef UTIL_SYMBOL_ELF_FILE_H
#define UTIL_SYMBOL_ELF_FILE_H

#include "util/base/arena.h"
#include "util/base/strbuf.h"

#include <gelf.h>

/* A zeroed file is closed. */
struct elf_file {
	Elf *elf;
	int fd;
	struct strbuf build_id; /* in hex; empty if it has none */
};

/* Opens for reading, but never a FIFO or a device. Returns -1, with errno set, on failure. */
int open_regular_file(const char *path);

/* Returns false, with errno set, on failure: ENOEXEC if it is no ELF file. */
bool elf_file_open(struct elf_file *file, const char *path);

/* EM_X86_64 or the like. */
int elf_file_machine(const struct elf_file *file);

/* The section of this name, provided that the file holds its contents; else NULL. */
Elf_Scn *elf_file_section(const struct elf_file *file, const char *name, GElf_Shdr *header);
bool elf_file_has(const struct elf_file *file, const char *section);

/* Unpacks a section if it is compressed, into `memory`, for libdw to find. False if it cannot. */
bool elf_file_unpack(const struct elf_file *file, const char *name, struct arena *memory);

/* libdw loads each section of DWARF that it sees. This hides those that are not needed. */
void elf_file_hide_dwarf(const struct elf_file *file, bool (*is_needed)(struct span section));

void elf_file_close(struct elf_file *file);

/* Adds a build-id in hex. */
void build_id_format(struct strbuf *out, struct span bytes);

/* Older versions of perf record a short id padded with zeros. */
bool build_id_matches(const char *recorded, const char *actual);

#endif
