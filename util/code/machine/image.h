/* What a binary has at each address. It is read piece by piece, on demand. */
#ifndef UTIL_CODE_MACHINE_IMAGE_H
#define UTIL_CODE_MACHINE_IMAGE_H

#include "util/code/machine/disassembler.h"
#include "util/symbol/binary.h"

struct section {
	uint64_t start, end, offset;
	const char *name;
	bool has_bytes, is_code;
	bool is_constant; /* it never changes once the loader has filled in its pointers */
	bool is_relocated;
};

/* A pointer that the loader fills in: `addend` beyond a symbol, or else beyond address 0. */
struct relocation {
	uint64_t address, addend;
	uint32_t symbol, type;
};

struct image {
	struct binary *binary;
	struct located code;
	int machine;
	bool is_fixed;			/* it is no PIE, so that any number may be an address */
	ARRAY(struct section) sections; /* in order of address */
	int64_t thread_block;		/* where its variables start, from the thread pointer */

	bool has_relocations, has_thread_symbols; /* these are read on first use */
	ARRAY(struct relocation) relocations;
	struct symtab thread_symbols;
	struct disassembler disassembler;
};

/*
 * False if the binary's file is gone, or is not 64-bit little-endian. Close the image either way.
 */
bool image_open(struct image *image, struct binary *binary);
void image_close(struct image *image);

const struct section *image_section(const struct image *image, uint64_t address);

/* Stops at the end of the section. Returns how many bytes it read. */
size_t image_read(const struct image *image, uint64_t address, void *out, size_t size);

struct pointer {
	const char *import; /* the linkage name that it is relative to, or NULL */
	uint64_t value;
	bool is_thread_offset; /* in the block of thread-local variables */
};

/* False if the eight bytes at this address are no pointer. */
bool image_pointer(struct image *image, uint64_t address, struct pointer *out);

/* The slot of the GOT that the stub of the PLT at this address jumps through; or else 0. */
uint64_t image_stub_slot(const struct image *image, uint64_t address);

/* The thread-local variable at this offset in its block, or NULL. */
const struct symbol *image_thread_symbol(struct image *image, uint64_t offset);

/* Do they have the same build-id, or else the same code and data at the same addresses? */
bool images_are_identical(const struct image *a, const struct image *b);

#endif
