#include "util/symbol/binary.h"

#include "util/base/alloc.h"
#include "util/symbol/elf-plt.h"
#include "util/symbol/elf-symbols.h"
#include "util/symbol/host.h"
#include "util/symbol/symbol-lists.h"
#include "util/symbol/unwind/rules.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

/* The symbols that have been asked for. */
struct sightings {
	pthread_mutex_t lock;
	symbol_list symbols;
	atomic_bool is_seen[]; /* by index in the symbol table */
};

struct binary {
	struct symtab symbols, plt;
	struct sightings *sightings;
	struct module_symbols modules;
	uint64_t text, stext;
	ARRAY(GElf_Phdr) segments;
	struct strbuf problem;

	/* A system-wide recording has more binaries than a process may hold open. */
	char *code_path, *symbols_path, *build_id;
	int vdso_fd;
	struct source_tree *sources;

	pthread_mutex_t lock; /* for what is opened on first use: */
	struct line_table *lines;
	struct rule_table *rules;
};

static void finish_symbols(struct binary *binary, enum binary_kind kind)
{
	if (kind == BINARY_KERNEL) {
		binary->text = symtab_address_of(&binary->symbols, "_text");
		binary->stext = symtab_address_of(&binary->symbols, "_stext");
	}
	symtab_finish(&binary->symbols);
}

static void read_elf(struct binary *binary, const struct binary_source *source,
		     const struct search_path *search, const struct located *code)
{
	struct located symbols = { 0 };
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(code->file.elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD)
			array_push(&binary->segments, segment);
	binary->code_path = must_strdup(code->path);
	binary->build_id = must_strdup(strbuf_str(&code->file.build_id));
	binary->sources = source_tree_new(search, source->path, code);

	locate_symbols(&symbols, search, source->path, code);
	if (symbols.path) {
		binary->symbols_path = must_strdup(symbols.path);
		elf_add_symbols(&binary->symbols, &symbols.file, ".symtab");
	}
	located_release(&symbols);
	elf_add_symbols(&binary->symbols, &code->file, ".dynsym");
	finish_symbols(binary, source->kind);
	elf_add_plt(&binary->plt, &code->file, &binary->symbols);
	symtab_finish(&binary->plt);
}

static void load_elf(struct binary *binary, const struct binary_source *source,
		     const struct search_path *search)
{
	struct located code = { 0 };

	locate_code(&code, search, source->path, source->build_id, &binary->problem);
	if (!code.path && source->kind == BINARY_VDSO &&
	    (*source->build_id || source->is_from_host)) {
		binary->vdso_fd = host_copy_vdso();
		locate_at(&code, must_asprintf("/proc/self/fd/%d", binary->vdso_fd),
			  source->build_id);
	}
	if (code.path)
		read_elf(binary, source, search, &code);
	located_release(&code);
}

/* Frees `path`, which may be NULL. */
static bool load_kallsyms(struct binary *binary, char *path)
{
	bool loaded = path && kallsyms_read(path, &binary->symbols, &binary->modules);

	if (loaded)
		finish_symbols(binary, BINARY_KERNEL);
	free(path);
	return loaded;
}

static void load_kernel(struct binary *binary, const struct binary_source *source,
			const struct search_path *search)
{
	const char *id = source->build_id;

	if (source->kallsyms) {
		if (!load_kallsyms(binary, must_strdup(source->kallsyms)))
			strbuf_addf(
				&binary->problem,
				"'%s' lists no kernel symbol with an address; copy /proc/kallsyms "
				"as root",
				source->kallsyms);
		return;
	}
	if (load_kallsyms(binary, search_path_cached(search, id, "/kallsyms")))
		return;
	if ((*id ? host_kernel_has_build_id(id) : source->is_from_host) &&
	    load_kallsyms(binary, must_strdup("/proc/kallsyms")))
		return;
	if (*id)
		load_elf(binary, source, search);
}

static void load_jit_map(struct binary *binary, const char *path, const struct search_path *search)
{
	char *copy = search_path_copy(search, path);
	char *own = copy ? copy : search_path_file(search, path);

	if (jit_map_read(own, &binary->symbols) || (!copy && jit_map_read(path, &binary->symbols)))
		finish_symbols(binary, BINARY_JIT);
	free(own);
}

struct binary *binary_load(const struct binary_source *source, const struct search_path *search)
{
	struct binary *binary = must_calloc(1, sizeof(*binary));

	binary->vdso_fd = -1;
	pthread_mutex_init(&binary->lock, NULL);
	if (source->kind == BINARY_KERNEL)
		load_kernel(binary, source, search);
	else if (source->kind == BINARY_JIT)
		load_jit_map(binary, source->path, search);
	else
		load_elf(binary, source, search);
	binary->sightings = must_calloc(1, sizeof(struct sightings) + binary->symbols.symbols.nr *
									      sizeof(atomic_bool));
	pthread_mutex_init(&binary->sightings->lock, NULL);
	return binary;
}

void binary_free(struct binary *binary)
{
	if (!binary)
		return;
	source_tree_free(binary->sources);
	line_table_free(binary->lines);
	rule_table_free(binary->rules);
	if (binary->vdso_fd >= 0)
		close(binary->vdso_fd);
	symtab_release(&binary->symbols);
	symtab_release(&binary->plt);
	pthread_mutex_destroy(&binary->sightings->lock);
	array_release(&binary->sightings->symbols);
	free(binary->sightings);
	module_symbols_release(&binary->modules);
	array_release(&binary->segments);
	strbuf_release(&binary->problem);
	free(binary->code_path);
	free(binary->symbols_path);
	free(binary->build_id);
	pthread_mutex_destroy(&binary->lock);
	free(binary);
}

const char *binary_problem(const struct binary *binary)
{
	return strbuf_str(&binary->problem);
}

bool binary_address(const struct binary *binary, uint64_t file_offset, uint64_t *address)
{
	array_for_each(segment, &binary->segments) {
		if (file_offset - segment->p_offset < segment->p_filesz) {
			*address = file_offset - segment->p_offset + segment->p_vaddr;
			return true;
		}
	}
	return false;
}

uint64_t binary_anchor(const struct binary *binary, const char *name)
{
	if (!strcmp(name, "_text"))
		return binary->text;
	return strcmp(name, "_stext") ? 0 : binary->stext;
}

const struct symtab *binary_module(const struct binary *binary, const char *name)
{
	uint32_t id = dict_find(&binary->modules.names, span_of(name));

	return id != NO_ID && binary->modules.tables.at[id].symbols.nr
		       ? &binary->modules.tables.at[id]
		       : NULL;
}

static void note_sighting(struct sightings *sightings, const struct symbol *symbol, size_t index)
{
	if (sightings->is_seen[index])
		return;
	pthread_mutex_lock(&sightings->lock);
	if (!atomic_exchange(&sightings->is_seen[index], true))
		array_push(&sightings->symbols, symbol);
	pthread_mutex_unlock(&sightings->lock);
}

const struct symbol *binary_symbol(const struct binary *binary, uint64_t address)
{
	const struct symbol *entry = symtab_find(&binary->plt, address);

	if (entry)
		return entry;
	const struct symbol *symbol = symtab_find(&binary->symbols, address);

	if (symbol)
		note_sighting(binary->sightings, symbol,
			      (size_t)(symbol - binary->symbols.symbols.at));
	return symbol;
}

const struct symbol *binary_seen_symbol(const struct binary *binary, size_t index)
{
	struct sightings *sightings = binary->sightings;

	pthread_mutex_lock(&sightings->lock);
	const struct symbol *symbol =
		index < sightings->symbols.nr ? sightings->symbols.at[index] : NULL;

	pthread_mutex_unlock(&sightings->lock);
	return symbol;
}

const struct symtab *binary_symbols(const struct binary *binary)
{
	return &binary->symbols;
}

static bool open_again(const struct binary *binary, const char *path, struct located *out)
{
	if (path)
		locate_at(out, must_strdup(path), binary->build_id);
	return out->path;
}

bool binary_open_code(const struct binary *binary, struct located *out)
{
	return open_again(binary, binary->code_path, out);
}

bool binary_open_symbols(const struct binary *binary, struct located *out)
{
	return open_again(binary, binary->symbols_path, out);
}

/* The caller holds the lock. */
static struct line_table *lines_of(struct binary *binary)
{
	if (!binary->lines) {
		struct located debug = { 0 };

		locate_dwarf(&debug, binary->symbols_path, binary->build_id);
		binary->lines = line_table_new(&debug.file);
		located_release(&debug);
	}
	return binary->lines;
}

bool binary_line(struct binary *binary, uint64_t address, struct source_line *out)
{
	if (!binary->symbols_path)
		return false;
	pthread_mutex_lock(&binary->lock);
	bool found = line_table_find(lines_of(binary), address, out);

	pthread_mutex_unlock(&binary->lock);
	return found;
}

void binary_places(struct binary *binary, const struct place_query *query, place_list *out)
{
	if (!binary->symbols_path)
		return;
	pthread_mutex_lock(&binary->lock);
	line_table_places(lines_of(binary), query, out);
	pthread_mutex_unlock(&binary->lock);
}

static bool fits_lines(void *context, const char *path, const struct source_file *file)
{
	struct binary *binary = context;

	pthread_mutex_lock(&binary->lock);
	bool fits = line_table_fits(lines_of(binary), path, file);

	pthread_mutex_unlock(&binary->lock);
	return fits;
}

const struct source_file *binary_source_file(struct binary *binary, const char *path)
{
	if (!binary->symbols_path)
		return NULL;
	return source_tree_find(binary->sources, path, (struct source_test){ fits_lines, binary });
}

struct source_tree *binary_sources(const struct binary *binary)
{
	return binary->sources;
}

const char *binary_unreadable_lines(struct binary *binary)
{
	pthread_mutex_lock(&binary->lock);
	bool unreadable = binary->lines && line_table_is_unreadable(binary->lines);

	pthread_mutex_unlock(&binary->lock);
	return unreadable ? binary->symbols_path : NULL;
}

const struct frame_rule *binary_frame_rule(struct binary *binary, uint64_t address)
{
	if (!binary->code_path)
		return NULL;
	pthread_mutex_lock(&binary->lock);
	if (!binary->rules)
		binary->rules =
			rule_table_new(binary->code_path, binary->symbols_path, binary->build_id);
	const struct frame_rule *rule = rule_table_find(binary->rules, address);

	pthread_mutex_unlock(&binary->lock);
	return rule;
}

const char *binary_unreadable_frames(struct binary *binary)
{
	pthread_mutex_lock(&binary->lock);
	const char *path = binary->rules ? rule_table_unreadable(binary->rules) : NULL;

	pthread_mutex_unlock(&binary->lock);
	return path;
}
