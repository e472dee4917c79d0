#include "util/code/places.h"

#include "util/pair/names.h"

static void add_stable_name(struct strbuf *out, struct span name)
{
	symbol_stable_name(out, name);
}

bool places_at(struct binary *binary, uint64_t address, place_list *out)
{
	const struct symbol *symbol = binary_symbol(binary, address);
	const struct place_query query = { address, symbol ? symbol->name : NULL, add_stable_name };

	out->nr = 0;
	binary_places(binary, &query, out);
	return out->nr;
}

const struct source_file *source_of(struct binary *binary, const char *path)
{
	return binary_source_file(binary, path);
}
