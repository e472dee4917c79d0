#include "util/symbol/debug/entry.h"

#include <dwarf.h>
#include <limits.h>

/* An instance refers to an abstract one, and that to a declaration. Damage could make a circle. */
#define MOST_REFERENCES 16

Dwarf_Die entry_first_child(Dwarf_Die *parent)
{
	Dwarf_Die child;

	return parent->addr && !dwarf_child(parent, &child) ? child : (Dwarf_Die){ 0 };
}

Dwarf_Die entry_next(Dwarf_Die *entry)
{
	Dwarf_Die next;

	return dwarf_siblingof(entry, &next) ? (Dwarf_Die){ 0 } : next;
}

/* Children follow their parent, so this skips all that dwarf_getscopes_die() would enter. */
Dwarf_Die entry_parent(Dwarf_Die *entry)
{
	Dwarf_Die parent = { 0 };

	if (!entry->addr || !dwarf_diecu(entry, &parent, NULL, NULL))
		return parent;
	while (parent.addr) {
		Dwarf_Die holder = { 0 };

		entry_for_each_child(child, &parent) {
			if (child.addr == entry->addr)
				return parent;
			if (child.addr > entry->addr)
				break;
			holder = child;
		}
		parent = holder;
	}
	return parent;
}

Dwarf_Die entry_declaration(Dwarf_Die *entry)
{
	Dwarf_Die found = *entry, next;
	Dwarf_Attribute link;

	for (int i = 0; i < MOST_REFERENCES && found.addr; i++) {
		if (!(dwarf_attr(&found, DW_AT_abstract_origin, &link) ||
		      dwarf_attr(&found, DW_AT_specification, &link)) ||
		    !dwarf_formref_die(&link, &next))
			break;
		found = next;
	}
	return found;
}

Dwarf_Die entry_located(Dwarf_Die *function)
{
	if (entry_number(function, DW_AT_decl_line))
		return *function;
	Dwarf_Die declaration = entry_declaration(function);

	return entry_parent(&declaration);
}

static Dwarf_Attribute *attribute_of(Dwarf_Die *entry, unsigned name, Dwarf_Attribute *memory)
{
	return entry->addr ? dwarf_attr_integrate(entry, name, memory) : NULL;
}

Dwarf_Die entry_reference(Dwarf_Die *entry, unsigned name)
{
	Dwarf_Attribute memory;
	Dwarf_Die target;

	return dwarf_formref_die(attribute_of(entry, name, &memory), &target) ? target
									      : (Dwarf_Die){ 0 };
}

int entry_number(Dwarf_Die *entry, unsigned name)
{
	Dwarf_Attribute memory;
	Dwarf_Word value;

	if (dwarf_formudata(attribute_of(entry, name, &memory), &value) || value > INT_MAX)
		return 0;
	return (int)value;
}

const char *entry_string(Dwarf_Die *entry, unsigned name)
{
	Dwarf_Attribute memory;

	return dwarf_formstring(attribute_of(entry, name, &memory));
}

/* dwarf_decl_file() refuses file 0, which is the unit's own from DWARF 5 on. */
struct unit_file entry_file(Dwarf_Die *entry, unsigned name)
{
	Dwarf_Attribute attribute = { 0 };
	Dwarf_Files *files;
	Dwarf_Word number;
	Dwarf_Half version;
	Dwarf_Die unit;

	if (dwarf_formudata(attribute_of(entry, name, &attribute), &number) ||
	    !dwarf_cu_die(attribute.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
	    (!number && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL))
		return (struct unit_file){ 0 };
	return (struct unit_file){ dwarf_filesrc(files, number, NULL, NULL), attribute.cu };
}

static void add_steps(struct strbuf *out, const char *path)
{
	struct span rest = span_of(path), step;

	while (span_next(&rest, '/', &step))
		if (step.len && !span_is(step, "."))
			strbuf_addf(out, "%s%.*s", out->len || path[0] == '/' ? "/" : "",
				    SPAN_ARGS(step));
}

void unit_file_path(struct strbuf *out, struct unit_file file)
{
	Dwarf_Die unit = { 0 };

	dwarf_cu_die(file.unit, &unit, NULL, NULL, NULL, NULL, NULL, NULL);
	const char *folder = entry_string(&unit, DW_AT_comp_dir);

	/* libdw has put the folder before some paths. That matters if it is itself relative. */
	if (folder && file.path[0] != '/' && !span_starts_with(span_of(file.path), folder))
		add_steps(out, folder);
	add_steps(out, file.path);
}
