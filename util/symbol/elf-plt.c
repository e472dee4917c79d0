#include "util/symbol/elf-plt.h"

#include "util/base/dict.h"

struct plt {
	struct symtab *table;
	const struct elf_file *file;
	const struct symtab *known;
	struct dict slots;	     /* addresses in the GOT, in order of their relocations */
	ARRAY(const char *) targets; /* by id in `slots`; NULL where unknown */
};

static bool get_relocation(Elf_Data *data, int index, GElf_Rela *out)
{
	GElf_Rel plain;

	if (data && data->d_type == ELF_T_RELA)
		return gelf_getrela(data, index, out);
	if (!gelf_getrel(data, index, &plain))
		return false;
	*out = (GElf_Rela){ .r_offset = plain.r_offset, .r_info = plain.r_info };
	return true;
}

static void read_relocations(struct plt *plt, const char *section, bool named_only)
{
	Elf *elf = plt->file->elf;
	GElf_Shdr header = { 0 }, symbols_header;
	Elf_Data *data = elf_getdata(elf_file_section(plt->file, section, &header), NULL);
	Elf_Scn *symbols = elf_getscn(elf, header.sh_link);
	GElf_Rela relocation;
	GElf_Sym symbol;

	if (!gelf_getshdr(symbols, &symbols_header))
		return;
	for (int i = 0; get_relocation(data, i, &relocation); i++) {
		int index = (int)GELF_R_SYM(relocation.r_info);
		const char *name = NULL;

		if (!index && named_only)
			continue;
		if (!index) {
			const struct symbol *resolver =
				symtab_find(plt->known, (uint64_t)relocation.r_addend);

			name = resolver ? resolver->name : NULL;
		} else if (gelf_getsym(elf_getdata(symbols, NULL), index, &symbol)) {
			name = elf_strptr(elf, symbols_header.sh_link, symbol.st_name);
		}
		if (dict_intern(&plt->slots, BYTES_OF(relocation.r_offset)) == plt->targets.nr)
			array_push(&plt->targets, name);
	}
}

static void add_entry(struct plt *plt, uint64_t address, uint64_t size, size_t slot)
{
	struct strbuf name = { 0 };

	if (slot >= plt->targets.nr || !plt->targets.at[slot])
		return;
	strbuf_addf(&name, "%s@plt", plt->targets.at[slot]);
	symtab_add(plt->table, address, size, BINDING_GLOBAL, strbuf_span(&name));
	strbuf_release(&name);
}

/* Entries need not be in the order of their relocations, so follow each one's `jmp *slot(%rip)`. */
static void add_x86_64_entries(struct plt *plt, const char *section)
{
	enum {
		OPCODE_SIZE = 2,
		JUMP_SIZE = 6
	};
	GElf_Shdr header = { 0 };
	Elf_Data *code = elf_getdata(elf_file_section(plt->file, section, &header), NULL);
	size_t size = header.sh_entsize == 8 ? 8 : 16;

	for (size_t at = 0; code && code->d_buf && at + size <= code->d_size; at += size) {
		const char *entry = (const char *)code->d_buf + at;
		const char *jump = memmem(entry, size - sizeof(int32_t), "\xff\x25", OPCODE_SIZE);
		int32_t distance;

		if (!jump)
			continue;
		memcpy(&distance, jump + OPCODE_SIZE, sizeof(distance));
		uint64_t slot =
			header.sh_addr + at + (uint64_t)(jump + JUMP_SIZE - entry + distance);

		add_entry(plt, header.sh_addr + at, size, dict_find(&plt->slots, BYTES_OF(slot)));
	}
}

static void add_entries_in_order(struct plt *plt, int machine)
{
	static const struct {
		int machine;
		const char *section;
		uint64_t header, entry;
	} layouts[] = {
		{ EM_386, ".plt.sec", 0, 16 },	{ EM_386, ".plt", 16, 16 },
		{ EM_AARCH64, ".plt", 32, 16 }, { EM_ARM, ".plt", 20, 12 },
		{ EM_RISCV, ".plt", 32, 16 },
	};
	GElf_Shdr header;

	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++) {
		uint64_t at = layouts[i].header, size = layouts[i].entry;

		if (layouts[i].machine != machine ||
		    !elf_file_section(plt->file, layouts[i].section, &header))
			continue;
		for (size_t slot = 0; slot < plt->targets.nr && at < header.sh_size; at += size)
			add_entry(plt, header.sh_addr + at, size, slot++);
		return;
	}
}

void elf_add_plt(struct symtab *table, const struct elf_file *file, const struct symtab *known)
{
	struct plt plt = { .table = table, .file = file, .known = known };

	read_relocations(&plt, ".rela.plt", false);
	read_relocations(&plt, ".rel.plt", false);
	if (elf_file_machine(file) == EM_X86_64) {
		read_relocations(&plt, ".rela.dyn", true);
		add_x86_64_entries(&plt, ".plt");
		add_x86_64_entries(&plt, ".plt.sec");
		add_x86_64_entries(&plt, ".plt.got");
	} else {
		add_entries_in_order(&plt, elf_file_machine(file));
	}
	dict_release(&plt.slots);
	array_release(&plt.targets);
}
