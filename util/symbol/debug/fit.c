#include "util/symbol/debug/fit.h"

#include "util/symbol/debug/entry.h"

#include <ctype.h>
#include <dwarf.h>

#define DEEPEST_NAMESPACE 32

static bool is_file(struct unit_file file, const char *path)
{
	struct strbuf whole = { 0 };

	if (!file.path || strcmp(basename(file.path), basename(path)) != 0)
		return false;
	unit_file_path(&whole, file);
	bool is_same = !strcmp(strbuf_str(&whole), path);

	strbuf_release(&whole);
	return is_same;
}

static bool is_in_word(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

/* Its name need not be there, since a macro may make it, but then the macro's name is. */
static bool function_fits(Dwarf_Die *function, const struct source_file *file)
{
	size_t number = (size_t)entry_number(function, DW_AT_decl_line);
	size_t column = (size_t)entry_number(function, DW_AT_decl_column);
	const char *name = entry_string(function, DW_AT_name);

	if (!number || !name || !is_in_word(*name) ||
	    dwarf_hasattr_integrate(function, DW_AT_artificial))
		return true;
	if (number > file->lines.nr)
		return false;
	struct span line = file->lines.at[number - 1];

	if (!column || span_contains(line, name))
		return span_trim(line).len;
	return column <= line.len && is_in_word(line.at[column - 1]) &&
	       (column == 1 || !is_in_word(line.at[column - 2]));
}

static bool functions_fit(Dwarf_Die *scope, const char *path, const struct source_file *file,
			  int depth)
{
	entry_for_each_child(child, scope) {
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_namespace && depth < DEEPEST_NAMESPACE &&
		    !functions_fit(&child, path, file, depth + 1))
			return false;
		if (tag == DW_TAG_subprogram && !dwarf_hasattr(&child, DW_AT_declaration) &&
		    !function_fits(&child, file) &&
		    is_file(entry_file(&child, DW_AT_decl_file), path))
			return false;
	}
	return true;
}

bool source_fits(Dwarf *dwarf, const char *path, const struct source_file *file)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die root;

	while (!dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &root, NULL))
		if (is_file((struct unit_file){ entry_string(&root, DW_AT_name), unit }, path) &&
		    !functions_fit(&root, path, file, 0))
			return false;
	return true;
}
