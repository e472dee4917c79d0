#include "util/symbol/symtab.h"

#include "util/base/alloc.h"
#include "util/base/compiler.h"
#include "util/base/dict.h"
#include "util/stats/radix.h"

#define PAGE 4096

void symtab_add(struct symtab *table, uint64_t start, uint64_t size, enum binding binding,
		struct span name)
{
	array_push(&table->symbols, (struct symbol){
					    .start = start,
					    .end = start + MIN(size, UINT64_MAX - start),
					    .name = arena_copy(&table->names, name),
					    .binding = binding,
				    });
}

uint64_t symtab_address_of(const struct symtab *table, const char *name)
{
	array_for_each(symbol, &table->symbols)
		if (!strcmp(symbol->name, name))
			return symbol->start;
	return 0;
}

/* Symbols at one address stay in the order in which they were added. */
static void sort_by_address(struct symtab *table)
{
	struct symbol *symbols = table->symbols.at;
	size_t count = table->symbols.nr, in_order = 1;

	while (in_order < count && symbols[in_order - 1].start <= symbols[in_order].start)
		in_order++;
	if (in_order >= count)
		return;

	struct symbol *unsorted = array_clone(symbols, count * sizeof(*symbols));
	struct keyed *order = must_calloc(count, sizeof(*order));

	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ unsorted[i].start, &unsorted[i] };
	radix_sort(order, count);
	for (size_t i = 0; i < count; i++)
		symbols[i] = *(struct symbol *)order[i].item;
	free(order);
	free(unsorted);
}

static bool is_better_alias(const struct symbol *a, const struct symbol *b)
{
	int order = COMPARE(a->end > a->start, b->end > b->start);

	if (!order)
		order = COMPARE(a->binding, b->binding);
	if (!order)
		order = COMPARE(strspn(b->name, "_"), strspn(a->name, "_"));
	return order ? order > 0 : strlen(a->name) > strlen(b->name);
}

static void choose_alias(struct symtab *table, struct symbol *kept, struct symbol other)
{
	bool wins = table->latest_wins || is_better_alias(&other, kept);

	if (!table->latest_wins && strcmp(kept->name, other.name) != 0)
		array_push(&table->aliases, wins ? *kept : other);
	if (wins)
		*kept = other;
}

/* Searches outwards from the symbol at `index`, which starts no later than `address`. */
static uint32_t find_covering(const struct symbol *symbols, uint32_t index, uint64_t address)
{
	while (index != NO_ID && symbols[index].end <= address)
		index = symbols[index].link;
	return index;
}

void symtab_finish(struct symtab *table)
{
	struct symbol *symbols = table->symbols.at;
	size_t count = table->symbols.nr;
	uint32_t kept = 0;

	sort_by_address(table);
	for (size_t i = 0; i < count; i++) {
		struct symbol symbol = symbols[i];

		if (symbol.end == symbol.start)
			symbol.end = i + 1 < count ? symbols[i + 1].start
						   : roundup(symbol.start, PAGE) + PAGE;
		if (!kept || symbols[kept - 1].start != symbol.start)
			symbols[kept++] = symbol;
		else
			choose_alias(table, &symbols[kept - 1], symbol);
	}
	table->symbols.nr = kept;
	for (uint32_t i = 0; i < kept; i++)
		symbols[i].link = i ? find_covering(symbols, i - 1, symbols[i].start) : NO_ID;
}

const struct symbol *symtab_find(const struct symtab *table, uint64_t address)
{
	const struct symbol *symbols = table->symbols.at;
	size_t after = array_upper_bound(&table->symbols, start, address);
	uint32_t found = after ? find_covering(symbols, (uint32_t)after - 1, address) : NO_ID;

	return found == NO_ID ? NULL : &symbols[found];
}

const char *symtab_name(const struct symtab *table, const struct symbol *symbol, size_t index)
{
	size_t after = array_upper_bound(&table->aliases, start, symbol->start);

	if (!index)
		return symbol->name;
	return index <= after && table->aliases.at[after - index].start == symbol->start
		       ? table->aliases.at[after - index].name
		       : NULL;
}

void symtab_release(struct symtab *table)
{
	array_release(&table->symbols);
	array_release(&table->aliases);
	arena_release(&table->names);
}
