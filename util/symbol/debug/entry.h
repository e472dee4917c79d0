/*
 * What libdw lacks for reading one entry (DIE) of DWARF. An entry whose `addr` is NULL means
 * "none".
 */
#ifndef UTIL_SYMBOL_DEBUG_ENTRY_H
#define UTIL_SYMBOL_DEBUG_ENTRY_H

#include "util/base/strbuf.h"

#include <elfutils/libdw.h>

Dwarf_Die entry_first_child(Dwarf_Die *parent);
Dwarf_Die entry_next(Dwarf_Die *entry);

#define entry_for_each_child(child, parent)                             \
	for (Dwarf_Die child = entry_first_child(parent); (child).addr; \
	     (child) = entry_next(&(child)))

/* The entry's parent; none for a unit. This searches down from the unit, so cache the result. */
Dwarf_Die entry_parent(Dwarf_Die *entry);

/* The entry that this one is an instance or the definition of; or else itself. */
Dwarf_Die entry_declaration(Dwarf_Die *entry);

/* The entry that says where a function is defined: itself, or else a lambda's class. */
Dwarf_Die entry_located(Dwarf_Die *function);

/* A file in a unit's table. */
struct unit_file {
	const char *path; /* may be relative to where the unit was compiled; NULL for no file */
	Dwarf_CU *unit;
};

/*
 * These read an attribute of the entry or of its declaration. If it is absent, they give none or 0.
 */
Dwarf_Die entry_reference(Dwarf_Die *entry, unsigned name);
int entry_number(Dwarf_Die *entry, unsigned name);
const char *entry_string(Dwarf_Die *entry, unsigned name);
struct unit_file entry_file(Dwarf_Die *entry, unsigned name);

/* Puts its whole path, spelled alike in every unit, into an empty buffer. */
void unit_file_path(struct strbuf *out, struct unit_file file);

#endif
