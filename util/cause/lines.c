#include "util/cause/lines.h"

#include "util/base/alloc.h"
#include "util/cause/lines/votes.h"
#include "util/symbol/demangle.h"

#include <inttypes.h>

#define ONLY_IN_VARIANT " (new)"

/* One file or one routine in both builds. */
struct comparand {
	bool is_aligned;
	struct edits edits;
	const struct listing *listings[2]; /* of a routine */
};

struct comparands {
	struct dict ids;
	ARRAY(struct comparand) list;
};

/* Follows the lines of one object. */
struct follower {
	struct build_pair *pair;
	struct dict old_paths; /* of the lines that have samples */
	struct comparands files, routines;
	struct line_votes votes;
	place_list places;
};

/* What becomes of a spot's line. Zeroed, it stays as it is. */
struct fate {
	bool needs_votes;
	bool is_new;
	char *name;
};

static struct comparand *comparand_for(struct comparands *all, struct span key, bool *is_fresh)
{
	uint32_t id = dict_intern(&all->ids, key);

	*is_fresh = id == all->list.nr;
	return array_slot(&all->list, id);
}

static void comparands_release(struct comparands *all)
{
	array_for_each(comparand, &all->list)
		edits_release(&comparand->edits);
	array_release(&all->list);
	dict_release(&all->ids);
}

static const char *path_at(struct follower *follower, struct spot spot)
{
	follower->places.nr = 0;
	return places_at(spot.binary, spot.address, &follower->places) ? follower->places.at[0].path
								       : NULL;
}

/* The builds may have been made in different folders. */
static const char *old_path_for(const struct follower *follower, const char *path)
{
	const char *best = path;
	size_t most = 0;

	array_for_each(old, &follower->old_paths.keys) {
		size_t agreement = paths_agreement(old->at, path);

		if (agreement > most) {
			most = agreement;
			best = old->at;
		}
	}
	return most ? best : NULL;
}

static const struct comparand *file_at(struct follower *follower, const char *path)
{
	bool is_fresh;
	struct comparand *file = comparand_for(&follower->files, span_of(path), &is_fresh);
	const char *old_path = is_fresh ? old_path_for(follower, path) : NULL;

	if (old_path) {
		const struct source_file *old =
			source_of(build_pair_binary(follower->pair, 0), old_path);
		const struct source_file *new =
			source_of(build_pair_binary(follower->pair, 1), path);

		file->is_aligned = old && new;
		if (file->is_aligned)
			edits_of_sources(&file->edits, old, new);
	}
	return file;
}

static const struct comparand *routine_at(struct follower *follower, uint64_t address)
{
	const struct routine_pair *routines = build_pair_at(follower->pair, 1, address);
	uintptr_t key = (uintptr_t)routines;
	bool is_fresh;
	struct comparand *routine = comparand_for(&follower->routines, BYTES_OF(key), &is_fresh);

	if (!is_fresh || !routines || !routines->sides[0] || !routines->sides[1])
		return routine;
	for (int side = 0; side < 2; side++)
		routine->listings[side] = build_pair_listing(follower->pair, routines->sides[side]);
	routine->is_aligned = routine->listings[0] && routine->listings[1];
	if (routine->is_aligned) {
		edits_of_listings(&routine->edits, routine->listings[0], routine->listings[1]);
		line_votes_add(&follower->votes, follower->pair, routine->listings,
			       &routine->edits);
	}
	return routine;
}

static struct fate fate_of_line(const char *file, int former)
{
	return former > 0 ? (struct fate){ .name = must_asprintf("%s:%d", file, former) }
			  : (struct fate){ .is_new = true };
}

/* Code without lines goes by its offset in its symbol. */
static struct fate fate_of_offset(struct follower *follower, uint64_t address)
{
	const struct comparand *routine = routine_at(follower, address);
	uint32_t new =
		routine->is_aligned ? listing_index_at(routine->listings[1], address) : NO_ID;
	struct strbuf name = { 0 };

	if (new == NO_ID)
		return (struct fate){ 0 };
	uint32_t old = routine->edits.related.partners[1].at[new];

	if (old == NO_ID)
		return (struct fate){ .is_new = true };
	address += routine->listings[0]->instructions.at[old].address -
		   routine->listings[1]->instructions.at[new].address;

	const struct symbol *symbol = binary_symbol(build_pair_binary(follower->pair, 0), address);

	if (!symbol)
		return (struct fate){ .is_new = true };
	symbol_demangle(&name, symbol->name);
	strbuf_addf(&name, "+0x%" PRIx64, address - symbol->start);
	return (struct fate){ .name = strbuf_detach(&name) };
}

static struct fate fate_of(struct follower *follower, struct spot spot)
{
	struct source_line line;

	if (!binary_line(spot.binary, spot.address, &line))
		return fate_of_offset(follower, spot.address);
	if (line.line <= 0)
		return (struct fate){ 0 };

	const char *path = path_at(follower, spot);
	const struct comparand *file = path ? file_at(follower, path) : NULL;

	if (file && file->is_aligned && (size_t)line.line <= file->edits.related.partners[1].nr) {
		uint32_t old = file->edits.related.partners[1].at[line.line - 1];

		return fate_of_line(line.file, old == NO_ID ? 0 : (int)old + 1);
	}
	routine_at(follower, spot.address);
	return (struct fate){ .needs_votes = true };
}

/* Sets the fates of those of the variant's spots that are in this object. */
static void follow_object(struct build_pair *pair, const struct dict spots[2], struct fate *fates)
{
	struct follower follower = { pair };
	struct source_line line;

	for (uint32_t id = 0; id < dict_size(&spots[0]); id++) {
		struct spot spot = spots_at(&spots[0], id);
		const char *path =
			spot.binary == build_pair_binary(pair, 0) ? path_at(&follower, spot) : NULL;

		if (path)
			dict_add(&follower.old_paths, span_of(path));
	}
	for (uint32_t id = 0; id < dict_size(&spots[1]); id++)
		if (spots_at(&spots[1], id).binary == build_pair_binary(pair, 1))
			fates[id] = fate_of(&follower, spots_at(&spots[1], id));
	line_votes_close(&follower.votes);
	for (uint32_t id = 0; id < dict_size(&spots[1]); id++) {
		struct spot spot = spots_at(&spots[1], id);

		if (fates[id].needs_votes && binary_line(spot.binary, spot.address, &line))
			fates[id] =
				fate_of_line(line.file, line_votes_former(&follower.votes, line));
	}
	dict_release(&follower.old_paths);
	comparands_release(&follower.files);
	comparands_release(&follower.routines);
	line_votes_release(&follower.votes);
	array_release(&follower.places);
}

struct rewriter {
	const struct key_layout *layout;
	const struct dict *spots;
	const struct fate *fates; /* by id in `spots` */
};

static void rewrite_key(void *context, const struct run *run, uint32_t key, struct strbuf *out)
{
	const struct rewriter *rewriter = context;
	struct spot spot = spot_of_key(run, rewriter->layout, key);
	struct fate fate = spot.binary ? rewriter->fates[dict_find(rewriter->spots, BYTES_OF(spot))]
				       : (struct fate){ 0 };
	struct span whole = run_key(run, key);
	struct span line = key_value(run, rewriter->layout, key, FIELD_SRCLINE);

	strbuf_add(out, span_between(whole.at, line.at));
	strbuf_add(out, fate.name ? span_of(fate.name) : line);
	strbuf_addstr(out, fate.is_new ? ONLY_IN_VARIANT : "");
	strbuf_add(out, span_between(span_end(line), span_end(whole)));
}

static void follow_variant(const struct side *baseline, struct side *variant,
			   const struct key_layout *layout, struct store *store)
{
	struct builds builds = { 0 };
	struct dict spots[2] = { 0 };

	spots_gather(&spots[0], baseline, layout);
	spots_gather(&spots[1], variant, layout);

	struct fate *fates = must_calloc(dict_size(&spots[1]) + 1, sizeof(*fates));

	builds_pair(&builds, baseline, variant);
	array_for_each(pair, &builds.pairs)
		if (build_pair_binary(*pair, 0) != build_pair_binary(*pair, 1))
			follow_object(*pair, spots, fates);
	rekey_side(variant, rewrite_key, &(struct rewriter){ layout, &spots[1], fates }, store);
	for (uint32_t id = 0; id < dict_size(&spots[1]); id++)
		free(fates[id].name);
	free(fates);
	dict_release(&spots[0]);
	dict_release(&spots[1]);
	builds_release(&builds);
}

void lines_follow_baseline(side_list *sides, const struct key_layout *layout, struct store *store)
{
	for (size_t side = 1; side < sides->nr; side++)
		follow_variant(&sides->at[0], &sides->at[side], layout, store);
	rekey_side(&sides->at[0], NULL, NULL, store);
}
