#include "util/symbol/elf-symbols.h"

static bool names_code_or_data(Elf *elf, const GElf_Sym *symbol)
{
	int type = GELF_ST_TYPE(symbol->st_info), visibility = GELF_ST_VISIBILITY(symbol->st_other);
	GElf_Shdr section;

	if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= SHN_LORESERVE ||
	    !gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &section) ||
	    !(section.sh_flags & SHF_ALLOC))
		return false;
	if (type == STT_NOTYPE)
		return visibility != STV_HIDDEN && visibility != STV_INTERNAL;
	return type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT;
}

/* $a, $d, $t and $x say what kind of bytes follow. */
static bool is_mapping_marker(const char *name, int machine)
{
	if (name[0] != '$' || !name[1] || !strchr("adtx", name[1]))
		return false;
	return machine == EM_RISCV ||
	       ((machine == EM_ARM || machine == EM_AARCH64) && (!name[2] || name[2] == '.'));
}

static enum binding binding_of(const GElf_Sym *symbol)
{
	int binding = GELF_ST_BIND(symbol->st_info);

	if (binding == STB_WEAK)
		return BINDING_WEAK;
	return binding == STB_GLOBAL ? BINDING_GLOBAL : BINDING_LOCAL;
}

static bool names_thread_data(Elf *elf, const GElf_Sym *symbol)
{
	(void)elf;
	return GELF_ST_TYPE(symbol->st_info) == STT_TLS && symbol->st_shndx != SHN_UNDEF &&
	       symbol->st_size;
}

static void add_symbols(struct symtab *table, const struct elf_file *file, const char *section,
			bool (*is_wanted)(Elf *, const GElf_Sym *))
{
	GElf_Shdr header = { 0 };
	Elf_Data *data = elf_getdata(elf_file_section(file, section, &header), NULL);
	int machine = elf_file_machine(file);
	GElf_Sym symbol;

	for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(file->elf, header.sh_link, symbol.st_name);

		if (!name || !*name || !is_wanted(file->elf, &symbol) ||
		    is_mapping_marker(name, machine))
			continue;
		if (machine == EM_ARM && GELF_ST_TYPE(symbol.st_info) == STT_FUNC)
			symbol.st_value &= ~(uint64_t)1; /* the Thumb bit */
		symtab_add(table, symbol.st_value, symbol.st_size, binding_of(&symbol),
			   span_of(name));
	}
}

void elf_add_symbols(struct symtab *table, const struct elf_file *file, const char *section)
{
	add_symbols(table, file, section, names_code_or_data);
}

void elf_add_thread_symbols(struct symtab *table, const struct elf_file *file, const char *section)
{
	add_symbols(table, file, section, names_thread_data);
}
