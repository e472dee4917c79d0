#include "util/symbol/debug/inlines.h"

#include "util/base/alloc.h"
#include "util/base/dict.h"
#include "util/symbol/debug/entry.h"
#include "util/symbol/debug/signature.h"

#include <dwarf.h>

/* Real entries nest a few dozen deep. Damaged ones must not exhaust the stack. */
#define DEEPEST 1000

/* Addresses that belong to a function or to a scope, by its index. */
struct range {
	Dwarf_Addr start, end;
	uint32_t owner;
};

typedef ARRAY(struct range) range_list;

/* The body of a function, or of a call that was inlined into it. */
struct scope {
	Dwarf_Die entry;
	uint32_t caller; /* NO_ID for the function itself */
	struct source_place
		place; /* of the call, but in the name of this scope; filled on first use */
};

/* From here to the next stretch, one scope is the innermost. */
struct stretch {
	Dwarf_Addr start;
	uint32_t scope;
};

struct function {
	Dwarf_Die entry;
	ARRAY(struct scope) scopes; /* callers first; empty until it is read */
	ARRAY(struct stretch) stretches;
};

struct unit {
	ARRAY(struct function) functions;
	range_list ranges;
};

struct inline_index {
	struct dict unit_ids;
	ARRAY(struct unit) units;

	/* Maps the address of what a name or a path was made from to the result. */
	struct dict origins;
	ARRAY(const char *) texts;
	struct dict strings;
};

struct inline_index *inline_index_new(void)
{
	return must_calloc(1, sizeof(struct inline_index));
}

void inline_index_free(struct inline_index *index)
{
	if (!index)
		return;
	array_for_each(unit, &index->units) {
		array_for_each(function, &unit->functions) {
			array_release(&function->scopes);
			array_release(&function->stretches);
		}
		array_release(&unit->functions);
		array_release(&unit->ranges);
	}
	array_release(&index->units);
	array_release(&index->texts);
	dict_release(&index->unit_ids);
	dict_release(&index->origins);
	dict_release(&index->strings);
	free(index);
}

/* Returns whether it has any. The linker leaves discarded functions at address 0. */
static bool add_ranges(range_list *ranges, Dwarf_Die *entry, size_t owner)
{
	struct range range = { .owner = (uint32_t)owner };
	size_t nr_before = ranges->nr;
	ptrdiff_t next = 0;
	Dwarf_Addr base;

	while ((next = dwarf_ranges(entry, next, &base, &range.start, &range.end)) > 0)
		if (range.start && range.start < range.end)
			array_push(ranges, range);
	return ranges->nr > nr_before;
}

static int compare_ranges(const void *left, const void *right, void *context)
{
	const struct range *a = left, *b = right;

	(void)context;
	return COMPARE(a->start, b->start);
}

static int compare_stretches(const void *left, const void *right, void *context)
{
	const struct stretch *a = left, *b = right;

	(void)context;
	return COMPARE(a->start, b->start);
}

/* A function may lie anywhere: gcc puts that of a lambda in a class within another function. */
static void find_functions(struct unit *unit, Dwarf_Die *parent, int depth)
{
	entry_for_each_child(child, parent) {
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_subprogram &&
		    add_ranges(&unit->ranges, &child, unit->functions.nr))
			array_push(&unit->functions, (struct function){ .entry = child });
		if (tag != DW_TAG_inlined_subroutine && depth < DEEPEST)
			find_functions(unit, &child, depth + 1);
	}
}

static struct function *function_at(struct inline_index *index, Dwarf_Die *root, uint64_t address)
{
	uint32_t id = dict_intern(&index->unit_ids, BYTES_OF(root->addr));

	if (id == index->units.nr) {
		struct unit *added = array_add(&index->units);
		Dwarf_Die split = { 0 };
		uint8_t type = 0;

		dwarf_cu_info(root->cu, NULL, &type, NULL, &split, NULL, NULL, NULL);
		find_functions(added, type == DW_UT_skeleton && split.addr ? &split : root, 0);
		array_sort(&added->ranges, compare_ranges, NULL);
	}
	struct unit *unit = &index->units.at[id];
	size_t after = array_upper_bound(&unit->ranges, start, address);

	if (!after || address >= unit->ranges.at[after - 1].end)
		return NULL;
	return &unit->functions.at[unit->ranges.at[after - 1].owner];
}

static void find_scopes(struct function *function, range_list *ranges, Dwarf_Die *parent,
			uint32_t caller, int depth)
{
	if (depth == DEEPEST)
		return;
	entry_for_each_child(child, parent) {
		uint32_t next = (uint32_t)function->scopes.nr;
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_inlined_subroutine) {
			add_ranges(ranges, &child, next);
			array_push(&function->scopes, (struct scope){ child, caller });
			find_scopes(function, ranges, &child, next, depth + 1);
		} else if (tag == DW_TAG_lexical_block || tag == DW_TAG_try_block ||
			   tag == DW_TAG_catch_block) {
			find_scopes(function, ranges, &child, caller, depth + 1);
		}
	}
}

/* Cuts the function wherever a scope starts or ends, then paints callees over their callers. */
static void read_function(struct function *function)
{
	range_list ranges = { 0 };

	array_push(&function->scopes, (struct scope){ function->entry, NO_ID });
	find_scopes(function, &ranges, &function->entry, 0, 0);
	array_push(&function->stretches, (struct stretch){ 0 });
	array_for_each(range, &ranges) {
		array_push(&function->stretches, (struct stretch){ range->start });
		array_push(&function->stretches, (struct stretch){ range->end });
	}
	array_sort(&function->stretches, compare_stretches, NULL);
	array_for_each(range, &ranges)
		for (size_t i = array_upper_bound(&function->stretches, start, range->start) - 1;
		     function->stretches.at[i].start < range->end; i++)
			function->stretches.at[i].scope = range->owner;
	array_release(&ranges);
}

/* Where the text made from `origin` is kept. It holds NULL at first. */
static const char **text_from(struct inline_index *index, const void *origin)
{
	uint32_t id = dict_intern(&index->origins, BYTES_OF(origin));

	array_extend(&index->texts, id + 1);
	return &index->texts.at[id];
}

static const char *keep(struct inline_index *index, struct strbuf *text)
{
	const char *kept = dict_string(&index->strings, strbuf_span(text));

	strbuf_release(text);
	return kept;
}

static const char *whole_path(struct inline_index *index, struct unit_file file)
{
	if (!file.path)
		return NULL;
	const char **kept = text_from(index, file.path);
	struct strbuf path = { 0 };

	if (!*kept) {
		unit_file_path(&path, file);
		*kept = keep(index, &path);
	}
	return *kept;
}

static const char *symbol_name(struct inline_index *index, const struct place_query *query)
{
	const char **kept = text_from(index, query->symbol);
	struct strbuf name = { 0 };

	if (!*kept) {
		query->add_name(&name, span_of(query->symbol));
		*kept = keep(index, &name);
	}
	return *kept;
}

static const char *entry_name(struct inline_index *index, Dwarf_Die *entry,
			      const struct place_query *query)
{
	Dwarf_Die declaration = entry_declaration(entry);
	const char **kept = text_from(index, declaration.addr);
	struct strbuf signature = { 0 }, name = { 0 };

	if (!*kept) {
		signature_add(&signature, entry);
		query->add_name(&name, strbuf_span(&signature));
		*kept = keep(index, &name);
		strbuf_release(&signature);
	}
	return *kept;
}

static const struct source_place *describe(struct inline_index *index, struct scope *scope,
					   const struct place_query *query)
{
	Dwarf_Die *entry = &scope->entry;

	if (!scope->place.function) {
		Dwarf_Die definition = entry_located(entry);

		scope->place = (struct source_place){
			.function = entry_name(index, entry, query),
			.path = whole_path(index, entry_file(entry, DW_AT_call_file)),
			.line = entry_number(entry, DW_AT_call_line),
			.home = whole_path(index, entry_file(&definition, DW_AT_decl_file)),
			.first_line = entry_number(&definition, DW_AT_decl_line),
		};
	}
	return &scope->place;
}

void inline_index_find(struct inline_index *index, Dwarf_Die *unit, const struct place_query *query,
		       place_list *out)
{
	Dwarf_Line *row = dwarf_getsrc_die(unit, query->address);
	struct unit_file file = { row ? dwarf_linesrc(row, NULL, NULL) : NULL, unit->cu };
	const char *path = whole_path(index, file);
	int line;

	if (!path || dwarf_lineno(row, &line) < 0)
		return;
	struct function *function = function_at(index, unit, query->address);

	if (!function) {
		if (query->symbol)
			array_push(out, (struct source_place){ symbol_name(index, query), path,
							       line, path });
		return;
	}
	if (!function->scopes.nr)
		read_function(function);
	size_t after = array_upper_bound(&function->stretches, start, query->address);

	for (uint32_t id = function->stretches.at[after - 1].scope; id != NO_ID;
	     id = function->scopes.at[id].caller) {
		const struct source_place *call = describe(index, &function->scopes.at[id], query);

		array_push(out, (struct source_place){ call->function, path, line,
						       call->home ?: path, call->first_line });
		path = call->path ?: path;
		line = call->line;
	}
	if (query->symbol)
		array_last(out).function = symbol_name(index, query);
}
