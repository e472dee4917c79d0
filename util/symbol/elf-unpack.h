/* Compressed sections of DWARF. libelf knows zstd only from 0.189 on, and only if built with it. */
#ifndef UTIL_SYMBOL_ELF_UNPACK_H
#define UTIL_SYMBOL_ELF_UNPACK_H

#include "util/base/arena.h"
#include "util/symbol/elf-file.h"

/* Unpacks those that lines need, into `memory`, for libdw to find. False if one is left packed. */
bool elf_unpack_lines(const struct elf_file *file, struct arena *memory);

/* Does it have a .debug_frame that libdwfl, which opens the file anew, cannot unpack? */
bool elf_has_unreadable_frames(const struct elf_file *file);

#endif
