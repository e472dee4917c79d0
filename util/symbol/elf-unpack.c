#include "util/symbol/elf-unpack.h"

#include <zstd.h>

enum {
	COMPRESSION_ZSTD = 2, /* ELFCOMPRESS_ZSTD, which older headers lack */
	HIGHEST_RATIO = 1032, /* what libelf allows zlib; a header that claims more is damaged */
};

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

bool elf_unpack_lines(const struct elf_file *file, struct arena *memory)
{
	static const char *const needed[] = { ".debug_info",	".debug_abbrev",
					      ".debug_line",	".debug_line_str",
					      ".debug_str",	".debug_str_offsets",
					      ".debug_addr",	".debug_ranges",
					      ".debug_rnglists" };
	GElf_Shdr header;

	for (size_t i = 0; i < ARRAY_SIZE(needed); i++) {
		Elf_Scn *section = elf_file_section(file, needed[i], &header);

		if (section && (header.sh_flags & SHF_COMPRESSED) &&
		    elf_compress(section, 0, 0) < 0 &&
		    !unpack_zstd(file->elf, section, &header, memory))
			return false;
	}
	return true;
}

bool elf_has_unreadable_frames(const struct elf_file *file)
{
	GElf_Shdr header;
	GElf_Chdr packing;
	Elf_Scn *section = elf_file_section(file, ".debug_frame", &header);

	return section && gelf_getchdr(section, &packing) && packing.ch_type != ELFCOMPRESS_ZLIB &&
	       elf_compress(section, 0, 0) < 0;
}
