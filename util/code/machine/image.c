#include "util/code/machine/image.h"

#include "util/symbol/elf-symbols.h"

#include <unistd.h>

static int compare_sections(const void *left, const void *right, void *context)
{
	const struct section *a = left, *b = right;

	(void)context;
	return COMPARE(a->start, b->start);
}

static void read_sections(struct image *image)
{
	Elf *elf = image->code.file.elf;
	GElf_Shdr header;
	size_t names;

	if (elf_getshdrstrndx(elf, &names) < 0)
		return;
	for (Elf_Scn *at = NULL; (at = elf_nextscn(elf, at)) && gelf_getshdr(at, &header);) {
		const char *name = elf_strptr(elf, names, header.sh_name);
		bool has_bytes = header.sh_type != SHT_NOBITS;

		if (!name || !(header.sh_flags & SHF_ALLOC) || !header.sh_size ||
		    header.sh_type == SHT_NOTE || (!has_bytes && (header.sh_flags & SHF_TLS)))
			continue;
		bool is_relocated = span_starts_with(span_of(name), ".got") ||
				    span_starts_with(span_of(name), ".data.rel.ro");

		*array_add(&image->sections) = (struct section){
			.start = header.sh_addr,
			.end = header.sh_addr + header.sh_size,
			.offset = header.sh_offset,
			.name = name,
			.has_bytes = has_bytes,
			.is_code = header.sh_flags & SHF_EXECINSTR,
			.is_constant = is_relocated || !(header.sh_flags & SHF_WRITE),
			.is_relocated = is_relocated,
		};
	}
	array_sort(&image->sections, compare_sections, NULL);
}

/* On x86-64 the block ends at the thread pointer. On arm64 it follows two words that start there.
 */
static int64_t find_thread_block(const struct image *image)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(image->code.file.elf, i, &segment); i++) {
		uint64_t alignment = MAX(segment.p_align, 1);

		if (segment.p_type == PT_TLS)
			return (int64_t)(image->machine == EM_X86_64
						 ? -roundup(segment.p_memsz, alignment)
						 : roundup(2 * sizeof(uint64_t), alignment));
	}
	return 0;
}

bool image_open(struct image *image, struct binary *binary)
{
	GElf_Ehdr header;

	*image = (struct image){ .binary = binary };
	if (!binary_open_code(binary, &image->code) ||
	    !gelf_getehdr(image->code.file.elf, &header) ||
	    header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB)
		return false;
	image->machine = header.e_machine;
	image->is_fixed = header.e_type == ET_EXEC;
	image->thread_block = find_thread_block(image);
	read_sections(image);
	return true;
}

void image_close(struct image *image)
{
	located_release(&image->code);
	array_release(&image->sections);
	array_release(&image->relocations);
	symtab_release(&image->thread_symbols);
	disassembler_release(&image->disassembler);
}

const struct section *image_section(const struct image *image, uint64_t address)
{
	size_t after = array_upper_bound(&image->sections, start, address);

	return after && address < image->sections.at[after - 1].end ? &image->sections.at[after - 1]
								    : NULL;
}

size_t image_read(const struct image *image, uint64_t address, void *out, size_t size)
{
	const struct section *section = image_section(image, address);

	if (!section || !section->has_bytes)
		return 0;
	ssize_t len = pread(image->code.file.fd, out, MIN(size, section->end - address),
			    (off_t)(section->offset + (address - section->start)));

	return len < 0 ? 0 : (size_t)len;
}

static int compare_relocations(const void *left, const void *right, void *context)
{
	const struct relocation *a = left, *b = right;

	(void)context;
	return COMPARE(a->address, b->address);
}

static void read_relocations(struct image *image)
{
	Elf64_Rela block[512];

	image->has_relocations = true;
	array_for_each(section, &image->sections) {
		uint64_t at = section->start;
		size_t nr;

		if (!span_starts_with(span_of(section->name), ".rela."))
			continue;
		while (at < section->end &&
		       (nr = image_read(image, at, block, sizeof(block)) / sizeof(*block))) {
			for (size_t i = 0; i < nr; i++)
				*array_add(&image->relocations) = (struct relocation){
					.address = block[i].r_offset,
					.addend = (uint64_t)block[i].r_addend,
					.symbol = ELF64_R_SYM(block[i].r_info),
					.type = ELF64_R_TYPE(block[i].r_info),
				};
			at += nr * sizeof(*block);
		}
	}
	array_sort(&image->relocations, compare_relocations, NULL);
}

static const struct relocation *find_relocation(struct image *image, uint64_t address)
{
	if (!image->has_relocations)
		read_relocations(image);
	size_t after = array_upper_bound(&image->relocations, address, address);

	return after && image->relocations.at[after - 1].address == address
		       ? &image->relocations.at[after - 1]
		       : NULL;
}

static const char *import_name(const struct image *image, uint32_t index)
{
	GElf_Shdr header = { 0 };
	Elf_Data *data = elf_getdata(elf_file_section(&image->code.file, ".dynsym", &header), NULL);
	GElf_Sym symbol;

	if (!index || !gelf_getsym(data, (int)index, &symbol))
		return NULL;
	return elf_strptr(image->code.file.elf, header.sh_link, symbol.st_name);
}

static bool is_about_threads(const struct image *image, uint32_t type)
{
	if (image->machine == EM_AARCH64)
		return type >= R_AARCH64_TLS_DTPMOD && type <= R_AARCH64_TLSDESC;
	return (type >= R_X86_64_DTPMOD64 && type <= R_X86_64_TPOFF64) || type == R_X86_64_TLSDESC;
}

bool image_pointer(struct image *image, uint64_t address, struct pointer *out)
{
	const struct section *section = image_section(image, address);

	*out = (struct pointer){ 0 };
	if (!section || !(section->is_relocated || image->is_fixed))
		return false;
	const struct relocation *relocation =
		section->is_relocated ? find_relocation(image, address) : NULL;

	if (relocation) {
		*out = (struct pointer){ import_name(image, relocation->symbol), relocation->addend,
					 is_about_threads(image, relocation->type) };
		return true;
	}
	return image_read(image, address, &out->value, sizeof(out->value)) == sizeof(out->value) &&
	       (image_section(image, out->value) || image_section(image, out->value - 1));
}

/* It has `jmp [rip + distance]`, perhaps after a marker or a prefix. */
static uint64_t x86_64_slot(const char *stub, size_t len, uint64_t address)
{
	const char *jump = memmem(stub, len, "\xff\x25", 2);
	int32_t distance;

	if (!jump || (size_t)(jump - stub) + 2 + sizeof(distance) > len)
		return 0;
	memcpy(&distance, jump + 2, sizeof(distance));
	return address + (uint64_t)(jump - stub + 2 + distance) + sizeof(distance);
}

/* It has `adrp x16, page` and `ldr x17, [x16, offset]`, perhaps after a marker. */
static uint64_t arm64_slot(const uint32_t *words, uint64_t address)
{
	for (uint64_t i = 0; i < 2; i++) {
		uint32_t adrp = words[i], load = words[i + 1];
		int64_t pages = (int32_t)(adrp << 8 & 0xffffe000) / 2048 + (int)(adrp >> 29 & 3);

		if ((adrp & 0x9f00001f) == 0x90000010)
			return ((address + 4 * i) & ~0xfffULL) + (uint64_t)(pages * 4096) +
			       8ULL * (load >> 10 & 0xfff);
	}
	return 0;
}

uint64_t image_stub_slot(const struct image *image, uint64_t address)
{
	const struct section *section = image_section(image, address);
	uint32_t stub[4] = { 0 };

	if (!section || !section->is_code || !strstr(section->name, "plt"))
		return 0;
	size_t len = image_read(image, address, stub, sizeof(stub));

	return image->machine == EM_X86_64 ? x86_64_slot((const char *)stub, len, address)
					   : arm64_slot(stub, address);
}

const struct symbol *image_thread_symbol(struct image *image, uint64_t offset)
{
	if (!image->has_thread_symbols) {
		struct located symbols = { 0 };

		if (binary_open_symbols(image->binary, &symbols))
			elf_add_thread_symbols(&image->thread_symbols, &symbols.file, ".symtab");
		elf_add_thread_symbols(&image->thread_symbols, &image->code.file, ".dynsym");
		symtab_finish(&image->thread_symbols);
		located_release(&symbols);
		image->has_thread_symbols = true;
	}
	return symtab_find(&image->thread_symbols, offset);
}

static bool have_same_bytes(const struct image *a, const struct image *b,
			    const struct section *section)
{
	char ours[16384], theirs[sizeof(ours)];

	for (uint64_t at = section->start; section->has_bytes && at < section->end;) {
		size_t len = image_read(a, at, ours, sizeof(ours));

		if (!len || image_read(b, at, theirs, len) != len || memcmp(ours, theirs, len) != 0)
			return false;
		at += len;
	}
	return true;
}

bool images_are_identical(const struct image *a, const struct image *b)
{
	struct span build_id = strbuf_span(&a->code.file.build_id);

	if (build_id.len && span_equal(build_id, strbuf_span(&b->code.file.build_id)))
		return true;
	if (!a->sections.nr || a->sections.nr != b->sections.nr)
		return false;
	for (size_t i = 0; i < a->sections.nr; i++)
		if (a->sections.at[i].start != b->sections.at[i].start ||
		    a->sections.at[i].end != b->sections.at[i].end)
			return false;
	array_for_each(section, &a->sections)
		if (!have_same_bytes(a, b, section))
			return false;
	return true;
}
