#include "util/symbol/elf-file.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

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

void elf_file_close(struct elf_file *file)
{
	if (file->elf) {
		elf_end(file->elf);
		close(file->fd);
	}
	strbuf_release(&file->build_id);
	file->elf = NULL;
}
