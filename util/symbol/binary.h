/*
 * A binary is one build of a program, a library, a kernel or a process's JIT code, with whatever
 * symbols could be found for it. Once it is loaded, threads may share it.
 */
#ifndef UTIL_SYMBOL_BINARY_H
#define UTIL_SYMBOL_BINARY_H

#include "util/symbol/lines.h"
#include "util/symbol/locate.h"
#include "util/symbol/symtab.h"

enum binary_kind {
	BINARY_FILE,
	BINARY_VDSO,
	BINARY_JIT, /* its path is that of the map file */
	BINARY_KERNEL,
};

struct binary_source {
	enum binary_kind kind;
	const char *path;
	const char *build_id; /* in hex; empty if none was recorded */
	const char *kallsyms; /* the user's choice, or NULL */
	bool is_from_host;    /* without a build-id, take it to be of the running kernel */
};

struct binary;
struct frame_rule;

/* The binary has no symbols if none can be found and trusted. */
struct binary *binary_load(const struct binary_source *source, const struct search_path *search);
void binary_free(struct binary *binary);

/* What the user should hear about why it has no symbols; usually empty. */
const char *binary_problem(const struct binary *binary);

/*
 * The functions below use link-time addresses. This one turns a file offset into such an address.
 */
bool binary_address(const struct binary *binary, uint64_t file_offset, uint64_t *address);

/* The address of a kernel's "_text" or "_stext", against which KASLR is measured; else 0. */
uint64_t binary_anchor(const struct binary *binary, const char *name);

/* The code symbols of a kernel's module, named like "[ext4]"; or NULL. */
const struct symtab *binary_module(const struct binary *binary, const char *name);

/* All its symbols but those of the PLT. */
const struct symtab *binary_symbols(const struct binary *binary);

/* The Nth of the symbols that binary_symbol() has returned so far. NULL after the last. */
const struct symbol *binary_seen_symbol(const struct binary *binary, size_t index);

/* These open the file with its code, or with its symbols, into a zeroed `out`. */
bool binary_open_code(const struct binary *binary, struct located *out);
bool binary_open_symbols(const struct binary *binary, struct located *out);

const struct symbol *binary_symbol(const struct binary *binary, uint64_t address);
bool binary_line(struct binary *binary, uint64_t address, struct source_line *out);

/* How to unwind from an address, or NULL. The binary owns the rule. */
const struct frame_rule *binary_frame_rule(struct binary *binary, uint64_t address);

/*
 * These implement util/code/places.h. For a binary that is not an ELF file, the sources are NULL.
 */
void binary_places(struct binary *binary, const struct place_query *query, place_list *out);
const struct source_file *binary_source_file(struct binary *binary, const char *path);
struct source_tree *binary_sources(const struct binary *binary);

/* The file whose compressed DWARF is of no use to binary_line(), or for unwinding; or NULL. */
const char *binary_unreadable_lines(struct binary *binary);
const char *binary_unreadable_frames(struct binary *binary);

#endif
