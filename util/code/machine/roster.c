#include "util/code/machine/roster.h"

#include "util/pair/names.h"

#include <ctype.h>
#include <xxhash.h>

#define RUST_HASH_DIGITS 16

/*
 * Leaves out what demangling does not show: the suffixes, Rust's hash, the L of a static function
 * and the digit that tells the kinds of constructor or destructor apart. To leave out more is safe.
 */
static void add_mangled_family(struct strbuf *out, const char *name)
{
	size_t len = strcspn(name, ".@");
	const char *hash = strstr(name, "17h");

	while (hash && strspn(hash + strlen("17h"), "0123456789abcdef") != RUST_HASH_DIGITS)
		hash = strstr(hash + 1, "17h");
	strbuf_add(out, (struct span){ name, hash ? (size_t)(hash - name) : len });
	len = 0;
	for (size_t i = 0; i < out->len; i++)
		if (name[i] != 'L' &&
		    !(i && isdigit((unsigned char)name[i]) && strchr("CD", name[i - 1])))
			out->at[len++] = name[i];
	strbuf_truncate(out, len);
}

static uint32_t family_of(const char *name, struct strbuf *scratch)
{
	strbuf_reset(scratch);
	if (name[0] == '_' && name[1] == 'Z')
		add_mangled_family(scratch, name);
	else
		symbol_stable_name(scratch, span_of(name));
	return (uint32_t)XXH3_64bits(scratch->at, scratch->len);
}

static int compare_entries(const void *left, const void *right, void *context)
{
	const struct roster_entry *a = left, *b = right;

	(void)context;
	return a->family != b->family ? COMPARE(a->family, b->family)
				      : COMPARE(b->symbol, a->symbol);
}

static void fill(struct roster *roster, const struct image *image, struct strbuf *scratch)
{
	const struct symtab *table = binary_symbols(image->binary);

	for (uint32_t i = 0; i < table->symbols.nr; i++) {
		const struct symbol *symbol = &table->symbols.at[i];
		const struct section *section = image_section(image, symbol->start);
		const char *name;

		if (!section || !section->is_code)
			continue;
		for (size_t j = 0; (name = symtab_name(table, symbol, j)); j++)
			array_push(&roster->entries,
				   (struct roster_entry){ family_of(name, scratch), i, name });
	}
	array_sort(&roster->entries, compare_entries, NULL);
	roster->is_filled = true;
}

void roster_find(struct roster *roster, const struct image *image, const char *linkage_name,
		 const char *stable_name, symbol_list *out)
{
	const struct symtab *table = binary_symbols(image->binary);
	struct strbuf name = { 0 };

	if (!roster->is_filled)
		fill(roster, image, &name);
	uint32_t family = family_of(linkage_name, &name);
	size_t i = array_upper_bound(&roster->entries, family, family);

	while (i-- && roster->entries.at[i].family == family) {
		const struct symbol *symbol = &table->symbols.at[roster->entries.at[i].symbol];

		if (out->nr && array_last(out) == symbol)
			continue;
		strbuf_reset(&name);
		symbol_stable_name(&name, span_of(roster->entries.at[i].name));
		if (!strcmp(strbuf_str(&name), stable_name))
			array_push(out, symbol);
	}
	strbuf_release(&name);
}

void roster_release(struct roster *roster)
{
	array_release(&roster->entries);
}
