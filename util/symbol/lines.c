#include "util/symbol/lines.h"

#include "util/base/alloc.h"
#include "util/base/array.h"
#include "util/symbol/debug/fetch.h"
#include "util/symbol/debug/fit.h"
#include "util/symbol/debug/inlines.h"
#include "util/symbol/locate.h"

#include <elfutils/libdwelf.h>

struct unit_range {
	Dwarf_Addr start, end;
	Dwarf_Die unit;
};

struct line_table {
	struct elf_file file;
	struct arena unpacked;
	bool is_unreadable;
	Dwarf *dwarf;
	struct line_table
		*shared; /* the file that dwz made of what several have in common, or NULL */
	ARRAY(struct unit_range) ranges;
	struct inline_index *inlines;
};

static int compare_ranges(const void *left, const void *right, void *context)
{
	const struct unit_range *a = left, *b = right;

	(void)context;
	return COMPARE(a->start, b->start);
}

/* libdw's own lookup needs .debug_aranges, which clang leaves out. */
static void index_units(struct line_table *table)
{
	struct unit_range range;
	Dwarf_CU *unit = NULL;
	Dwarf_Addr base;

	while (!dwarf_get_units(table->dwarf, unit, &unit, NULL, NULL, &range.unit, NULL)) {
		ptrdiff_t next = 0;

		/* The linker leaves discarded functions at address 0. */
		while ((next = dwarf_ranges(&range.unit, next, &base, &range.start, &range.end)) >
		       0)
			if (range.start && range.start < range.end)
				array_push(&table->ranges, range);
	}
	array_sort(&table->ranges, compare_ranges, NULL);
}

/* libdw 0.188 reads past a table whose last string has no end. It has unpacked them by now. */
static bool strings_are_ended(const struct elf_file *file)
{
	static const char *const tables[] = { ".debug_str", ".debug_line_str", ".zdebug_str",
					      ".zdebug_line_str" };
	GElf_Shdr header;

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		const Elf_Data *data =
			elf_getdata(elf_file_section(file, tables[i], &header), NULL);

		if (data && data->d_size && ((const char *)data->d_buf)[data->d_size - 1])
			return false;
	}
	return true;
}

static bool unpack_sections(struct line_table *table)
{
	static const char *const needed[] = { ".debug_info",	".debug_abbrev",
					      ".debug_line",	".debug_line_str",
					      ".debug_str",	".debug_str_offsets",
					      ".debug_addr",	".debug_ranges",
					      ".debug_rnglists" };

	for (size_t i = 0; i < ARRAY_SIZE(needed); i++)
		if (!elf_file_unpack(&table->file, needed[i], &table->unpacked))
			return false;
	return true;
}

/* The others can be a third of the file. */
static bool may_be_needed(struct span section)
{
	static const char *const unused[] = { ".debug_loc",	".debug_loclists", ".debug_macro",
					      ".debug_macinfo", ".debug_pubnames", ".debug_frame" };

	for (size_t i = 0; i < ARRAY_SIZE(unused); i++)
		if (span_is(section, unused[i]))
			return false;
	return true;
}

static struct line_table *open_table(struct elf_file *file)
{
	struct line_table *table = must_calloc(1, sizeof(*table));

	table->inlines = inline_index_new();
	table->file = *file;
	*file = (struct elf_file){ 0 };
	table->is_unreadable = table->file.elf && !unpack_sections(table);
	if (table->file.elf && !table->is_unreadable) {
		elf_file_hide_dwarf(&table->file, may_be_needed);
		table->dwarf = dwarf_begin_elf(table->file.elf, DWARF_C_READ, NULL);
	}
	if (!table->dwarf)
		elf_file_close(&table->file);
	return table;
}

/* libdw looks for it only on this machine. */
static void fetch_shared_entries(struct line_table *table)
{
	struct strbuf build_id = { 0 };
	struct located found = { 0 };
	const char *name;
	const void *bytes;
	ssize_t len = dwelf_dwarf_gnu_debugaltlink(table->dwarf, &name, &bytes);

	if (len <= 0 || dwarf_getalt(table->dwarf))
		return;
	build_id_format(&build_id, (struct span){ bytes, (size_t)len });
	locate_at(&found, fetch_debug_file(build_id.at), build_id.at);
	table->shared = open_table(&found.file);
	if (table->shared->dwarf && strings_are_ended(&table->shared->file))
		dwarf_setalt(table->dwarf, table->shared->dwarf);
	located_release(&found);
	strbuf_release(&build_id);
}

struct line_table *line_table_new(struct elf_file *file)
{
	struct line_table *table = open_table(file);

	if (table->dwarf && strings_are_ended(&table->file)) {
		fetch_shared_entries(table);
		index_units(table);
	}
	return table;
}

bool line_table_is_unreadable(const struct line_table *table)
{
	return table->is_unreadable;
}

static Dwarf_Die *unit_at(struct line_table *table, uint64_t address)
{
	size_t after = array_upper_bound(&table->ranges, start, address);

	if (!after || address >= table->ranges.at[after - 1].end)
		return NULL;
	return &table->ranges.at[after - 1].unit;
}

bool line_table_find(struct line_table *table, uint64_t address, struct source_line *out)
{
	Dwarf_Die *unit = unit_at(table, address);
	Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, address) : NULL;
	const char *path = line ? dwarf_linesrc(line, NULL, NULL) : NULL;

	if (!path || dwarf_lineno(line, &out->line) < 0)
		return false;
	out->file = basename(path);
	return true;
}

void line_table_places(struct line_table *table, const struct place_query *query, place_list *out)
{
	Dwarf_Die *unit = unit_at(table, query->address);

	if (unit)
		inline_index_find(table->inlines, unit, query, out);
}

bool line_table_fits(struct line_table *table, const char *path, const struct source_file *file)
{
	return !table->ranges.nr || source_fits(table->dwarf, path, file);
}

void line_table_free(struct line_table *table)
{
	if (!table)
		return;
	inline_index_free(table->inlines);
	dwarf_end(table->dwarf);
	line_table_free(table->shared);
	elf_file_close(&table->file);
	arena_release(&table->unpacked);
	array_release(&table->ranges);
	free(table);
}
