#include "util/code/routine.h"

#include "util/base/alloc.h"
#include "util/base/parallel.h"
#include "util/code/machine/body.h"
#include "util/code/machine/roster.h"
#include "util/pair/names.h"

/* Decoded code takes some fifty times its bytes, so only this much of it waits to be listed. */
#define MOST_BYTES_KEPT (512 << 10)

struct build {
	struct binary *binary;
	struct image image;
	bool is_readable;
	bool is_stripped; /* it names only what it exports */
	struct roster roster;
	size_t nr_seen; /* how many of the binary's seen symbols have had their names noted */
};

/* All that is known of one stable name. */
struct entry {
	const char *linkage_name;
	bool is_expected, is_compared;
	struct routine_pair pair;
	struct routine routines[2];
	struct body bodies[2]; /* from comparing them, if there was room */
	struct listing listings[2];
};

struct build_pair {
	struct build builds[2];
	bool is_open, is_identical;
	struct dict names;
	ARRAY(struct entry *) entries; /* by id in `names` */
	struct dict symbols;	       /* by their place in memory */
	ARRAY(struct entry *) by_symbol;
	ARRAY(struct entry *) expected; /* to be decoded together, before the next comparison */
	uint64_t bytes_kept;
	struct arena storage;
};

struct build_pair *build_pair_new(struct binary *old, struct binary *new)
{
	struct build_pair *pair = must_calloc(1, sizeof(*pair));

	pair->builds[0].binary = old;
	pair->builds[1].binary = new;
	return pair;
}

void build_pair_free(struct build_pair *pair)
{
	if (!pair)
		return;
	for (int side = 0; side < 2; side++) {
		array_for_each(entry, &pair->entries) {
			array_release(&(*entry)->routines[side].parts);
			body_release(&(*entry)->bodies[side]);
			listing_release(&(*entry)->listings[side]);
		}
		image_close(&pair->builds[side].image);
		roster_release(&pair->builds[side].roster);
	}
	dict_release(&pair->names);
	dict_release(&pair->symbols);
	array_release(&pair->entries);
	array_release(&pair->by_symbol);
	array_release(&pair->expected);
	arena_release(&pair->storage);
	free(pair);
}

struct binary *build_pair_binary(const struct build_pair *pair, int side)
{
	return pair->builds[side].binary;
}

static void open_build(struct build *build)
{
	struct located symbols = { 0 };

	build->is_readable = build->binary && image_open(&build->image, build->binary);
	build->is_stripped = !build->is_readable || !binary_open_symbols(build->binary, &symbols) ||
			     !elf_file_has(&symbols.file, ".symtab");
	located_release(&symbols);
}

static void open_builds(struct build_pair *pair)
{
	struct build *old = &pair->builds[0], *new = &pair->builds[1];

	if (pair->is_open)
		return;
	open_build(old);
	open_build(new);
	if (old->is_readable && new->is_readable)
		pair->is_identical = images_are_identical(&old->image, &new->image);
	pair->is_open = true;
}

struct body_job {
	struct image *image;
	const struct routine *routine;
	struct body *body;
	bool is_read;
};

static void read_body(void *jobs, size_t index)
{
	struct body_job *job = (struct body_job *)jobs + index;

	job->is_read =
		job->body->parts.nr ||
		body_read(job->body, job->image, job->routine->parts.at, job->routine->parts.nr);
}

static int check_body(void *jobs, size_t index)
{
	return ((struct body_job *)jobs)[index].is_read ? 0 : -1;
}

static uint64_t size_of(const struct routine *routine)
{
	uint64_t size = 0;

	array_for_each(part, &routine->parts)
		size += (*part)->end - (*part)->start;
	return size;
}

static enum code_change read_and_compare(struct body_job sides[2])
{
	const uint64_t worth_a_thread = 2048; /* bytes */
	const struct parallel_jobs jobs = { 2, sides, .backlog = 1, read_body, check_body };

	bool is_long = !sides[0].body->parts.nr && size_of(sides[0].routine) >= worth_a_thread;

	if (parallel_run(&jobs, is_long ? 2 : 1) < 0)
		return CODE_UNKNOWN;
	return bodies_compare(sides[0].body, sides[1].body);
}

enum code_change routines_compare(struct build_pair *old_pair, const struct routine *old,
				  struct build_pair *new_pair, const struct routine *new)
{
	struct body bodies[2] = { 0 };
	enum code_change change = read_and_compare(
		(struct body_job[]){ { &old_pair->builds[0].image, old, &bodies[0] },
				     { &new_pair->builds[1].image, new, &bodies[1] } });

	body_release(&bodies[0]);
	body_release(&bodies[1]);
	return change;
}

static enum code_change compare_and_keep(struct build_pair *pair, struct entry *entry)
{
	struct body_job sides[2];

	for (int side = 0; side < 2; side++)
		sides[side] = (struct body_job){ &pair->builds[side].image, &entry->routines[side],
						 &entry->bodies[side] };

	enum code_change change = read_and_compare(sides);

	for (int side = 0; side < 2; side++) {
		uint64_t total = pair->bytes_kept + size_of(&entry->routines[side]);

		if (total <= MOST_BYTES_KEPT && change != CODE_UNKNOWN)
			pair->bytes_kept = total;
		else
			body_release(&entry->bodies[side]);
	}
	return change;
}

static enum code_change find_change(struct build_pair *pair, struct entry *entry)
{
	const struct build *old = &pair->builds[0], *new = &pair->builds[1];

	if (!old->is_readable || !new->is_readable)
		return CODE_UNKNOWN;
	if (pair->is_identical)
		return CODE_SAME;
	/* Beside a stripped build, the other has names where it has none. */
	if (old->is_stripped != new->is_stripped)
		return CODE_UNKNOWN;
	if (!entry->pair.sides[0])
		return CODE_NEW;
	return entry->pair.sides[1] ? compare_and_keep(pair, entry) : CODE_GONE;
}

static void find_parts(struct build_pair *pair, struct entry *entry)
{
	open_builds(pair);
	for (int side = 0; side < 2; side++) {
		struct build *build = &pair->builds[side];
		struct routine *routine = &entry->routines[side];

		if (build->is_readable && !routine->parts.nr)
			roster_find(&build->roster, &build->image, entry->linkage_name,
				    routine->name, &routine->parts);
		entry->pair.sides[side] = routine->parts.nr ? routine : NULL;
	}
}

static void decode_side(void *context, size_t side)
{
	struct build_pair *pair = context;

	array_for_each(entry, &pair->expected) {
		const struct routine *routine = &(*entry)->routines[side];
		struct body *body = &(*entry)->bodies[side];

		if (!body_read(body, &pair->builds[side].image, routine->parts.at,
			       routine->parts.nr))
			body_release(body);
	}
}

static int ignore_side(void *context, size_t side)
{
	(void)context, (void)side;
	return 0;
}

/* Most routines are too short to be worth a thread each. */
static void decode_expected(struct build_pair *pair)
{
	uint64_t bytes = 0;
	size_t kept = 0;

	array_for_each(entry, &pair->expected) {
		find_parts(pair, *entry);
		bytes += size_of(&(*entry)->routines[0]) + size_of(&(*entry)->routines[1]);
		if ((*entry)->pair.sides[0] && (*entry)->pair.sides[1] &&
		    bytes <= MOST_BYTES_KEPT && !pair->is_identical)
			pair->expected.at[kept++] = *entry;
	}
	pair->expected.nr = kept;
	if (kept)
		parallel_run(
			&(struct parallel_jobs){ 2, pair, .backlog = 1, decode_side, ignore_side },
			2);
	pair->expected.nr = 0;
}

static const struct routine_pair *compare(struct build_pair *pair, struct entry *entry)
{
	if (!entry->is_compared) {
		decode_expected(pair);
		find_parts(pair, entry);
		if (entry->pair.sides[0] || entry->pair.sides[1])
			entry->pair.change = find_change(pair, entry);
		entry->is_compared = true;
	}
	return entry->pair.sides[0] || entry->pair.sides[1] ? &entry->pair : NULL;
}

static struct entry *entry_named(struct build_pair *pair, struct span name)
{
	uint32_t id = dict_intern(&pair->names, name);

	if (id == pair->entries.nr) {
		struct entry *entry = arena_alloc(&pair->storage, sizeof(*entry));

		entry->linkage_name = dict_key(&pair->names, id).at;
		for (int side = 0; side < 2; side++)
			entry->routines[side] =
				(struct routine){ pair->builds[side].binary, entry->linkage_name };
		array_push(&pair->entries, entry);
	}
	return pair->entries.at[id];
}

static struct entry *entry_of(struct build_pair *pair, const struct symbol *symbol)
{
	uintptr_t key = (uintptr_t)symbol;
	uint32_t id = dict_intern(&pair->symbols, BYTES_OF(key));

	if (id == pair->by_symbol.nr) {
		struct strbuf name = { 0 };

		symbol_stable_name(&name, span_of(symbol->name));
		struct entry *entry = entry_named(pair, strbuf_span(&name));

		/* A name that was asked for in vain can be found now. */
		if (!entry->pair.sides[0] && !entry->pair.sides[1]) {
			entry->linkage_name = symbol->name;
			entry->is_compared = false;
		}
		array_push(&pair->by_symbol, entry);
		strbuf_release(&name);
	}
	return pair->by_symbol.at[id];
}

void build_pair_expect(struct build_pair *pair, int side, uint64_t address)
{
	struct binary *binary = pair->builds[side].binary;
	const struct symbol *symbol = binary ? binary_symbol(binary, address) : NULL;
	struct entry *entry = symbol ? entry_of(pair, symbol) : NULL;

	if (!entry || entry->is_compared || entry->is_expected)
		return;
	entry->is_expected = true;
	array_push(&pair->expected, entry);
}

const struct routine_pair *build_pair_at(struct build_pair *pair, int side, uint64_t address)
{
	struct binary *binary = pair->builds[side].binary;
	const struct symbol *symbol = binary ? binary_symbol(binary, address) : NULL;

	return symbol ? compare(pair, entry_of(pair, symbol)) : NULL;
}

const struct routine_pair *build_pair_named(struct build_pair *pair, const char *name)
{
	for (int side = 0; side < 2; side++) {
		struct build *build = &pair->builds[side];
		const struct symbol *symbol;

		while (build->binary &&
		       (symbol = binary_seen_symbol(build->binary, build->nr_seen))) {
			entry_of(pair, symbol);
			build->nr_seen++;
		}
	}
	return compare(pair, entry_named(pair, span_of(name)));
}

const struct listing *build_pair_listing(struct build_pair *pair, const struct routine *routine)
{
	struct entry *entry = entry_named(pair, span_of(routine->name));
	int side = routine == &entry->routines[1];
	struct listing *listing = &entry->listings[side];
	struct body *body = &entry->bodies[side];

	if (!listing->instructions.nr &&
	    (body->parts.nr ||
	     body_read(body, &pair->builds[side].image, routine->parts.at, routine->parts.nr)))
		body_list(body, listing);
	body_release(body);
	return listing->instructions.nr ? listing : NULL;
}
