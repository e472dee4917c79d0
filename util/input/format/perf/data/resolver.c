#include "util/input/format/perf/data/resolver.h"

#include "util/base/alloc.h"
#include "util/pair/names.h"
#include "util/symbol/demangle.h"
#include "util/symbol/store.h"

#include <inttypes.h>

#define CACHE_BITS 15
#define PAGE_MASK ((uint64_t)4095)

/* What has been asked about an address. */
struct cached_address {
	uint64_t address;
	uint64_t version; /* of its address space */
	const struct frame_rule *rule;
	uint32_t frame; /* NO_ID until it is known */
	bool knows_rule;
};

/* An address in the terms of its binary. */
struct place {
	uint32_t dso;
	char origin;
	struct binary *binary; /* NULL if it can have no lines */
	uint64_t address;
	const struct symbol *symbol;
};

static const char *path_of(const struct resolver *resolver, const struct dso *dso)
{
	const char *named = resolver->setup->kernel_path;

	return dso->kind == DSO_KERNEL && named ? named : dso->path;
}

static const char *build_id_of(const struct resolver *resolver, const struct dso *dso)
{
	return *dso->build_id ? dso->build_id
			      : setup_build_id(resolver->setup, path_of(resolver, dso));
}

static struct dso_use *use_of(struct resolver *resolver, uint32_t dso)
{
	return array_slot(&resolver->uses, dso);
}

static struct binary *binary_of(struct resolver *resolver, uint32_t id, enum binary_kind kind)
{
	struct dso_use *use = use_of(resolver, id);

	if (use->searched)
		return use->binary;
	const struct dso *dso = &resolver->machine->dsos.at[id];
	const struct recorded_binary recorded = {
		.kind = kind,
		.path = path_of(resolver, dso),
		.build_id = build_id_of(resolver, dso),
		.kernel_release = setup_text(resolver->setup, FEATURE_RELEASE),
		.file = dso->file,
		.written = resolver->setup->written,
	};
	struct strbuf warning = { 0 };

	use->searched = true;
	use->binary = symbol_store_find(resolver->sink->request->symbols, &recorded, &warning);
	if (warning.len)
		sink_warn(resolver->sink, "%s", warning.at);
	strbuf_release(&warning);
	return use->binary;
}

static struct binary *find_in_elf(struct resolver *resolver, const struct map *map,
				  uint64_t address, uint64_t *linked)
{
	enum dso_kind kind = resolver->machine->dsos.at[map->dso].kind;

	if (kind != DSO_FILE && kind != DSO_VDSO)
		return NULL;
	struct binary *binary =
		binary_of(resolver, map->dso, kind == DSO_FILE ? BINARY_FILE : BINARY_VDSO);

	return binary && binary_address(binary, address - map->start + map->offset, linked) ? binary
											    : NULL;
}

static struct binary *kernel_binary(struct resolver *resolver)
{
	uint32_t dso = resolver->machine->kernel.dso;

	return dso == UNKNOWN_DSO ? NULL : binary_of(resolver, dso, BINARY_KERNEL);
}

/* The symbols may be those of another boot, when the kernel lay elsewhere. */
static void find_in_kernel(struct resolver *resolver, const struct map *map, struct place *place)
{
	place->binary = kernel_binary(resolver);
	if (!place->binary)
		return;
	uint64_t anchor = binary_anchor(place->binary, resolver->machine->kernel_anchor);

	if (anchor && map->offset)
		place->address += anchor - map->offset;
}

static void find_in_module(struct resolver *resolver, const struct map *map, struct place *place)
{
	struct binary *kernel = kernel_binary(resolver);
	const char *name = resolver->machine->dsos.at[map->dso].name;
	const struct symtab *symbols = kernel ? binary_module(kernel, name) : NULL;

	if (!symbols)
		return;
	uint64_t listed = symbols->symbols.at[0].start & ~PAGE_MASK;

	place->address += listed - ((map->start - map->offset) & ~PAGE_MASK);
	place->symbol = symtab_find(symbols, place->address);
}

static void find_symbol(struct resolver *resolver, const struct map *map, struct place *place)
{
	enum dso_kind kind = resolver->machine->dsos.at[map->dso].kind;

	if (kind == DSO_KERNEL)
		find_in_kernel(resolver, map, place);
	else if (kind == DSO_MODULE)
		find_in_module(resolver, map, place);
	else if (kind == DSO_JIT)
		place->binary = binary_of(resolver, map->dso, BINARY_JIT);
	else
		place->binary = find_in_elf(resolver, map, place->address, &place->address);
	if (place->binary)
		place->symbol = binary_symbol(place->binary, place->address);
}

static bool wants_lines(const struct sink *sink)
{
	return sink_wants(sink, FIELD_SRCLINE) || sink_wants(sink, FIELD_SRCFILE);
}

static bool wants_inline_frames(const struct sink *sink)
{
	return sink->is_by_function || sink->request->inlines;
}

static bool wants_functions(const struct sink *sink)
{
	return sink_wants(sink, FIELD_FUNCTION) || sink->request->inlines;
}

static bool wants_dwarf(const struct sink *sink)
{
	return wants_lines(sink) || wants_functions(sink);
}

/* Takes what was written to `text`. */
static struct span keep_text(struct resolver *resolver)
{
	uint32_t id = dict_intern(&resolver->strings, strbuf_span(&resolver->text));

	strbuf_reset(&resolver->text);
	return dict_key(&resolver->strings, id);
}

/* Says it once for each object. `unreadable` may be NULL. */
static void warn_of_dwarf(struct resolver *resolver, uint32_t dso, const char *unreadable,
			  const char *loss)
{
	if (!unreadable || use_of(resolver, dso)->warned_of_dwarf)
		return;
	use_of(resolver, dso)->warned_of_dwarf = true;
	sink_warn(resolver->sink,
		  "the compressed DWARF in '%s' cannot be read, so %s; try 'objcopy "
		  "--decompress-debug-sections'",
		  unreadable, loss);
}

static void set_line(struct resolver *resolver, struct frame *frame, struct source_line line)
{
	frame->srcfile = span_of(line.file);
	strbuf_addf(&resolver->text, "%s:%d", line.file, line.line);
	frame->srcline = keep_text(resolver);
}

static void add_lines(struct resolver *resolver, const struct place *place, struct frame *frame)
{
	struct source_line line;

	frame->srcline = frame->symbol;
	frame->srcfile = span_of(UNRESOLVED);
	if (place->binary && binary_line(place->binary, place->address, &line)) {
		set_line(resolver, frame, line);
	} else if (place->symbol) {
		strbuf_addf(&resolver->text, "%.*s+0x%" PRIx64, SPAN_ARGS(frame->symbol),
			    place->address - place->symbol->start);
		frame->srcline = keep_text(resolver);
	}
}

/* Adds `holder`, the symbol's frame, under the name of each function there, innermost first. */
static void add_functions(struct resolver *resolver, const struct place *place, struct frame holder)
{
	const struct sink *sink = resolver->sink;
	place_list *inlined = &resolver->inlined;

	if (!place->binary || !places_at(place->binary, place->address, inlined)) {
		symbol_stable_name(&resolver->text, holder.symbol);
		holder.function = keep_text(resolver);
		array_push(&resolver->frames, holder);
		return;
	}
	for (size_t i = 0; i < (wants_inline_frames(sink) ? inlined->nr : 1); i++) {
		const struct source_place *source = &inlined->at[i];
		struct frame frame = holder;

		frame.function = span_of(source->function);
		if (sink->request->inlines && i + 1 < inlined->nr)
			frame.symbol = frame.function;
		if (wants_lines(sink))
			set_line(resolver, &frame,
				 (struct source_line){ basename(source->path), source->line });
		array_push(&resolver->frames, frame);
	}
}

static uint32_t frame_at(struct resolver *resolver, const struct place *place)
{
	bool wants_address =
		sink_wants(resolver->sink, FIELD_ADDRESS) && place->symbol && place->origin == '.';
	bool by_address =
		wants_address || (wants_dwarf(resolver->sink) && (place->binary || place->symbol));
	uint64_t key[] = { place->dso, (uint64_t)place->origin, (uintptr_t)place->symbol,
			   by_address ? place->address : 0 };
	uint32_t id = dict_intern(&resolver->places, BYTES_OF(key));

	if (id < resolver->ends.nr)
		return id;
	const struct dso *dso = &resolver->machine->dsos.at[place->dso];
	struct frame frame = {
		.symbol = span_of(dso->kind == DSO_FUNCTION ? dso->name : UNRESOLVED),
		.dso = span_of(dso->name),
		.origin = place->origin,
	};

	if (place->symbol) {
		symbol_demangle(&resolver->text, place->symbol->name);
		frame.symbol = keep_text(resolver);
	}
	if (wants_address) {
		strbuf_addf(&resolver->text, "%" PRIx64, place->address);
		frame.address = keep_text(resolver);
	}
	if (wants_lines(resolver->sink))
		add_lines(resolver, place, &frame);
	if (wants_functions(resolver->sink))
		add_functions(resolver, place, frame);
	else
		array_push(&resolver->frames, frame);
	if (place->binary && wants_dwarf(resolver->sink))
		warn_of_dwarf(resolver, place->dso, binary_unreadable_lines(place->binary),
			      "source lines are missing");
	use_of(resolver, place->dso)->has_frames = true;
	array_push(&resolver->ends, resolver->frames.nr);
	return id;
}

void resolver_add_frames(const struct resolver *resolver, uint32_t id, id_list *out)
{
	for (size_t i = id ? resolver->ends.at[id - 1] : 0; i < resolver->ends.at[id]; i++)
		array_push(out, (uint32_t)i);
}

bool resolver_is_in_kernel(const struct resolver *resolver, uint32_t id)
{
	return resolver->frames.at[resolver->ends.at[id] - 1].origin == 'k';
}

static char origin_of(int mode)
{
	return mode == PERF_RECORD_MISC_USER || mode == PERF_RECORD_MISC_GUEST_USER ? '.' : 'k';
}

static uint32_t resolve(struct resolver *resolver, const struct map *map, int mode,
			uint64_t address)
{
	const struct sink *sink = resolver->sink;

	if (!map || !map->executable)
		return NO_ID;
	struct place place = { .dso = map->dso, .origin = origin_of(mode), .address = address };

	if (sink_wants(sink, FIELD_SYMBOL) || sink_wants(sink, FIELD_PARENT) ||
	    sink_wants(sink, FIELD_ADDRESS) || wants_dwarf(sink))
		find_symbol(resolver, map, &place);
	return frame_at(resolver, &place);
}

/* Neighbours in the code stay neighbours, so that a hot loop takes little of the CPU's cache. */
static size_t cache_place(uint64_t address, uint64_t version)
{
	uint64_t region = ((address >> 8) + version) * GOLDEN_RATIO >> (64 - CACHE_BITS);

	return (region + address / 2) % (1 << CACHE_BITS);
}

/* An address that is not in the cache takes the place of another, with nothing known of it. */
static struct cached_address *cache_entry(struct resolver *resolver,
					  const struct address_space *space, uint64_t address)
{
	struct cached_address *cached = &resolver->cache[cache_place(address, space->version)];

	if (cached->address != address || cached->version != space->version)
		*cached = (struct cached_address){ address, space->version, .frame = NO_ID };
	return cached;
}

void resolver_select(struct resolver *resolver, uint32_t thread)
{
	const size_t size = sizeof(*resolver->cache) << CACHE_BITS;

	/* An entry that spans two lines of the CPU's cache would be only half prefetched. */
	if (!resolver->cache)
		resolver->cache = memset(must_alloc(aligned_alloc(CACHE_LINE, size)), 0, size);
	resolver->space = machine_space(resolver->machine, thread);
}

static const struct address_space *space_of(const struct resolver *resolver, int mode)
{
	return mode == PERF_RECORD_MISC_KERNEL ? &resolver->machine->modules : resolver->space;
}

void resolver_prefetch(const struct resolver *resolver, int mode, uint64_t address)
{
	uint64_t version = space_of(resolver, mode)->version;

	__builtin_prefetch(&resolver->cache[cache_place(address, version)]);
}

uint32_t resolver_frame(struct resolver *resolver, int mode, uint64_t address)
{
	const struct machine *machine = resolver->machine;
	bool in_kernel = mode == PERF_RECORD_MISC_KERNEL;

	if (!in_kernel && mode != PERF_RECORD_MISC_USER)
		return NO_ID;
	const struct address_space *space = space_of(resolver, mode);
	struct cached_address *cached = cache_entry(resolver, space, address);

	/* A gap is searched each time, since it may be mapped later with no new version. */
	if (cached->frame == NO_ID)
		cached->frame = resolve(resolver,
					in_kernel ? machine_find_kernel_map(machine, address)
						  : address_space_find(space, address),
					mode, address);
	return cached->frame;
}

uint32_t resolver_leaf(struct resolver *resolver, int mode, uint64_t address)
{
	uint32_t frame = resolver_frame(resolver, mode, address);

	if (frame != NO_ID)
		return frame;
	return frame_at(resolver, &(struct place){ .dso = UNKNOWN_DSO, .origin = origin_of(mode) });
}

static void look_up_rule(struct resolver *resolver, struct cached_address *cached)
{
	const struct map *map = address_space_find(resolver->space, cached->address);
	uint64_t linked;

	if (!map || !map->executable)
		return;
	struct binary *binary = find_in_elf(resolver, map, cached->address, &linked);

	cached->knows_rule = true;
	if (!binary)
		return;
	cached->rule = binary_frame_rule(binary, linked);
	if (!cached->rule)
		warn_of_dwarf(resolver, map->dso, binary_unreadable_frames(binary),
			      "callers may be missing");
}

const struct frame_rule *resolver_rule(struct resolver *resolver, uint64_t address)
{
	struct cached_address *cached = cache_entry(resolver, resolver->space, address);

	if (!cached->knows_rule)
		look_up_rule(resolver, cached);
	return cached->rule;
}

static void describe_program(const struct resolver *resolver, const struct dso *dso)
{
	struct strbuf text = { 0 };

	strbuf_addf(&text, "%s %.8s", basename(dso->name), build_id_of(resolver, dso));
	facts_add(&resolver->sink->hist->facts, FACT_PROGRAM, span_trim(strbuf_span(&text)));
	strbuf_release(&text);
}

/* The command itself, unless it is a wrapper, such as timeout, around a busier program. */
static uint32_t main_program(const struct machine *machine)
{
	uint32_t best = machine->main_dso;
	uint64_t most = best == UNKNOWN_DSO ? 0 : machine->dsos.at[best].nr_samples;

	for (uint32_t id = UNKNOWN_DSO + 1; id < machine->dsos.nr; id++) {
		if (machine->dsos.at[id].nr_samples > most) {
			most = machine->dsos.at[id].nr_samples;
			best = id;
		}
	}
	return best;
}

void resolver_describe_objects(const struct resolver *resolver)
{
	const struct machine *machine = resolver->machine;
	uint32_t main_dso =
		setup_is_system_wide(resolver->setup) ? UNKNOWN_DSO : main_program(machine);

	for (uint32_t id = UNKNOWN_DSO + 1; id < resolver->uses.nr; id++) {
		const struct dso *dso = &machine->dsos.at[id];

		if (resolver->uses.at[id].has_frames)
			hist_add_object(resolver->sink->hist,
					&(struct object){ dso->name, build_id_of(resolver, dso),
							  id == main_dso,
							  resolver->uses.at[id].binary });
	}
	if (main_dso != UNKNOWN_DSO)
		describe_program(resolver, &machine->dsos.at[main_dso]);
}

void resolver_release(struct resolver *resolver)
{
	array_release(&resolver->frames);
	array_release(&resolver->ends);
	array_release(&resolver->inlined);
	array_release(&resolver->uses);
	dict_release(&resolver->places);
	dict_release(&resolver->strings);
	strbuf_release(&resolver->text);
	free(resolver->cache);
}
