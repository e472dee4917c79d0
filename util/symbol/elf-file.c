#include "util/symbol/elf-file.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

enum {
	COMPRESSION_ZSTD = 2, /* ELFCOMPRESS_ZSTD, which older headers lack */
	HIGHEST_RATIO = 1032, /* what libelf allows zlib; a header that claims more is damaged */
};

int open_regular_file(const char *path)
{
	struct stat status;

	if (stat(path, &status) < 0)
		return -1;
	if (!S_ISREG(status.st_mode)) {
		errno = ENOEXEC;
		return -1;
	}
	return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

void build_id_format(struct strbuf *out, struct span bytes)
{
	for (size_t i = 0; i < bytes.len; i++)
		strbuf_addf(out, "%02x", (unsigned char)bytes.at[i]);
}

bool build_id_matches(const char *recorded, const char *actual)
{
	size_t len = strlen(actual), common = MIN(len, strlen(recorded));
	const size_t most_recorded = 40;

	if (!len || strncmp(recorded, actual, common) != 0)
		return false;
	if (common < len)
		return common == most_recorded;
	return !recorded[len + strspn(recorded + len, "0")];
}

bool elf_file_open(struct elf_file *file, const char *path)
{
	*file = (struct elf_file){ .fd = open_regular_file(path) };
	if (file->fd < 0)
		return false;
	file->elf = elf_begin(file->fd, ELF_C_READ, NULL);
	if (elf_kind(file->elf) != ELF_K_ELF) {
		elf_end(file->elf);
		close(file->fd);
		file->elf = NULL;
		errno = ENOEXEC;
		return false;
	}
	const void *build_id;
	ssize_t len = dwelf_elf_gnu_build_id(file->elf, &build_id);

	if (len > 0)
		build_id_format(&file->build_id, (struct span){ build_id, (size_t)len });
	return true;
}

int elf_file_machine(const struct elf_file *file)
{
	GElf_Ehdr header;

	return gelf_getehdr(file->elf, &header) ? header.e_machine : EM_NONE;
}

Elf_Scn *elf_file_section(const struct elf_file *file, const char *name, GElf_Shdr *header)
{
	Elf_Scn *section = NULL;
	size_t names;

	if (elf_getshdrstrndx(file->elf, &names) < 0)
		return NULL;
	while ((section = elf_nextscn(file->elf, section)) && gelf_getshdr(section, header)) {
		const char *found = elf_strptr(file->elf, names, header->sh_name);

		if (found && header->sh_type != SHT_NOBITS && !strcmp(found, name))
			return section;
	}
	return NULL;
}

bool elf_file_has(const struct elf_file *file, const char *section)
{
	GElf_Shdr header;

	return elf_file_section(file, section, &header);
}

/* libelf knows zstd only from 0.189 on, and only if it was built with it. */
static bool unpack_zstd(Elf *elf, Elf_Scn *section, GElf_Shdr *header, struct arena *memory)
{
	size_t start = gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT);
	Elf_Data *data = elf_getdata(section, NULL);
	GElf_Chdr packing;

	if (!data || !gelf_getchdr(section, &packing) || packing.ch_type != COMPRESSION_ZSTD ||
	    packing.ch_size / HIGHEST_RATIO > data->d_size)
		return false;
	void *bytes = arena_alloc(memory, packing.ch_size);

	if (ZSTD_decompress(bytes, packing.ch_size, (const char *)data->d_buf + start,
			    data->d_size - start) != packing.ch_size)
		return false;
	data->d_buf = bytes;
	data->d_type = ELF_T_BYTE;
	data->d_size = header->sh_size = packing.ch_size;
	header->sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;

	/* A libdw that asks for the raw data would still get what is in the file. */
	data = elf_rawdata(section, NULL);
	if (data)
		*data = *elf_getdata(section, NULL);
	return gelf_update_shdr(section, header);
}

bool elf_file_unpack(const struct elf_file *file, const char *name, struct arena *memory)
{
	GElf_Shdr header;
	Elf_Scn *section = elf_file_section(file, name, &header);

	return !section || !(header.sh_flags & SHF_COMPRESSED) ||
	       elf_compress(section, 0, 0) >= 0 || unpack_zstd(file->elf, section, &header, memory);
}

void elf_file_hide_dwarf(const struct elf_file *file, bool (*is_needed)(struct span section))
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	size_t names;

	if (elf_getshdrstrndx(file->elf, &names) < 0)
		return;
	while ((section = elf_nextscn(file->elf, section)) && gelf_getshdr(section, &header)) {
		struct span name = span_of(elf_strptr(file->elf, names, header.sh_name));

		header.sh_type = SHT_NOBITS;
		if (span_contains(name, "debug_") && !is_needed(name))
			gelf_update_shdr(section, &header);
	}
}

void elf_file_close(struct elf_file *file)
{
	if (file->elf) {
		elf_end(file->elf);
		close(file->fd);
	}
	strbuf_release(&file->build_id);
	file->elf = NULL;
}
