#include "util/symbol/host.h"

#include "util/symbol/elf-file.h"

#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

/* The kernel shows its notes bare, without the ELF file that libdw would need. */
static void build_id_from_notes(struct strbuf *out, struct span notes)
{
	GElf_Nhdr note;

	while (notes.len >= sizeof(note)) {
		memcpy(&note, notes.at, sizeof(note));
		uint64_t content = sizeof(note) + roundup((uint64_t)note.n_namesz, 4);
		uint64_t end = content + note.n_descsz;

		if (end > notes.len)
			return;
		if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof(ELF_NOTE_GNU) &&
		    !memcmp(notes.at + sizeof(note), ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU))) {
			build_id_format(out, (struct span){ notes.at + content, note.n_descsz });
			return;
		}
		notes = span_skip(notes, MIN(roundup(end, 4), notes.len));
	}
}

bool host_kernel_has_build_id(const char *build_id)
{
	int fd = open_regular_file("/sys/kernel/notes");
	struct strbuf own = { 0 };
	char notes[4096];

	if (fd < 0)
		return false;
	ssize_t len = read(fd, notes, sizeof(notes));

	close(fd);
	build_id_from_notes(&own, (struct span){ notes, (size_t)MAX(len, 0) });
	bool matches = build_id_matches(build_id, strbuf_str(&own));

	strbuf_release(&own);
	return matches;
}

bool host_kernel_has_release(const char *release)
{
	struct utsname names;

	return uname(&names) == 0 && !strcmp(names.release, release);
}

int host_copy_vdso(void)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number */
	const ElfW(Ehdr) *image = (const void *)getauxval(AT_SYSINFO_EHDR);
	int fd = image ? memfd_create("vdso", MFD_CLOEXEC) : -1;

	if (fd < 0)
		return -1;
	size_t size = image->e_shoff + (size_t)image->e_shnum * image->e_shentsize;

	if (write(fd, image, size) == (ssize_t)size)
		return fd;
	close(fd);
	return -1;
}
