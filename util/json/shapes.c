/* A match is written once, and compiled with each set of byte masks. */
#include "util/json/shapes.h"

#include "util/base/alloc.h"
#include "util/json/byte-masks.h"

/* With this many, all are forgotten: counters grow, so old shapes go out of use. */
#define MOST_SHAPES 4096
#define HASH_BITS 14
#define MOST_PROBES 8
#define GOLDEN_RATIO 0x9e3779b97f4a7c15 /* of 2^64; multiplying by it spreads bits upward */

/* Where a record has word characters, which is all that finding its shape takes. */
struct outline {
	size_t len;
	uint64_t hash;
	uint64_t words[MOST_SHAPE_BLOCKS];
};

static inline size_t nr_blocks(size_t len)
{
	return (len + SHAPE_BLOCK - 1) / SHAPE_BLOCK;
}

/* Ends where the braces balance. Those in a string can mislead it, and then no shape fits. */
ALWAYS_INLINE bool trace_outline(struct byte_masks masks, struct span text, struct outline *out)
{
	size_t most = text.len < SHAPE_SLACK ? 0 : (text.len - SHAPE_SLACK) / SHAPE_BLOCK;
	uint64_t hash = 0;
	int depth = 0;

	if (!most || text.at[0] != '{')
		return false;
	for (size_t i = 0; i < MIN(most, MOST_SHAPE_BLOCKS); i++) {
		const char *at = text.at + i * SHAPE_BLOCK;
		uint64_t opening = masks.equal(at, '{'), closing = masks.equal(at, '}');
		uint64_t words = out->words[i] = masks.words(at);

		for (; closing; closing &= closing - 1) {
			uint64_t so_far = closing ^ (closing - 1);

			if (--depth + __builtin_popcountll(opening & so_far) > 0)
				continue;
			out->len = i * SHAPE_BLOCK + (size_t)__builtin_popcountll(so_far);
			out->hash = (hash ^ (~words & so_far)) * GOLDEN_RATIO;
			out->words[i] |= ~so_far;
			return true;
		}
		depth += __builtin_popcountll(opening);
		hash = (hash ^ words) * GOLDEN_RATIO;
		hash ^= hash >> 32;
	}
	return false;
}

static inline struct shape **place_of(const struct shapes *shapes, uint64_t hash, size_t probe)
{
	return &shapes->by_hash[((hash >> (64 - HASH_BITS)) + probe) % (1 << HASH_BITS)];
}

static void copy_text(struct shape *shape, const char *record)
{
	for (size_t i = 0; i < nr_blocks(shape->len); i++)
		memcpy(shape->blocks[i].text, record + i * SHAPE_BLOCK, SHAPE_BLOCK);
	shape->note = (struct shape_note){ 0 };
}

ALWAYS_INLINE bool fits(struct byte_masks masks, struct shape *shape, const char *record,
			const struct outline *outline)
{
	uint64_t unfit = 0, telling = 0;

	if (shape->len != outline->len)
		return false;
	for (size_t i = 0; i < nr_blocks(outline->len); i++) {
		const struct shape_block *block = &shape->blocks[i];
		uint64_t changed = ~masks.same(record + i * SHAPE_BLOCK, block->text);

		unfit |= changed & (block->fixed | ~outline->words[i]);
		telling |= changed & block->telling;
	}
	if (!unfit && telling)
		copy_text(shape, record);
	return !unfit;
}

ALWAYS_INLINE struct shape *match(struct byte_masks masks, struct shapes *shapes, struct span text)
{
	struct outline outline;

	if (!shapes->nr || !trace_outline(masks, text, &outline))
		return NULL;
	for (size_t probe = 0; probe < MOST_PROBES; probe++) {
		struct shape *shape = *place_of(shapes, outline.hash, probe);

		if (!shape || fits(masks, shape, text.at, &outline))
			return shape;
	}
	return NULL;
}

__attribute__((flatten)) struct shape *shapes_match_portable(struct shapes *shapes,
							     struct span text)
{
	return match(PORTABLE_MASKS, shapes, text);
}

#ifdef __x86_64__
AVX2 __attribute__((flatten)) static struct shape *match_avx2(struct shapes *shapes,
							      struct span text)
{
	return match(AVX2_MASKS, shapes, text);
}
#endif

shape_matcher *shapes_best_matcher(void)
{
#ifdef __x86_64__
	if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
		return match_avx2;
#endif
	return shapes_match_portable;
}

static void mark(uint64_t *masks, size_t offset, size_t len)
{
	size_t end = MIN(offset + len, (size_t)MOST_SHAPE_BLOCKS * SHAPE_BLOCK);

	for (; offset < end; offset += len) {
		len = MIN(end - offset, SHAPE_BLOCK - offset % SHAPE_BLOCK);
		masks[offset / SHAPE_BLOCK] |= UINT64_MAX >> (SHAPE_BLOCK - len)
								     << offset % SHAPE_BLOCK;
	}
}

void shape_draft_name(struct shape_draft *draft, struct span name)
{
	mark(draft->names, (size_t)(name.at - draft->start), name.len);
}

/* An empty place, or else that of the last shape which a match would try. */
static struct shape **make_room(struct shapes *shapes, uint64_t hash)
{
	size_t probe = 0;

	if (shapes->nr == MOST_SHAPES)
		shapes_release(shapes);
	if (!shapes->by_hash)
		shapes->by_hash = must_calloc(1 << HASH_BITS, sizeof(struct shape *));
	shapes->nr++;
	while (probe < MOST_PROBES - 1 && *place_of(shapes, hash, probe))
		probe++;
	return place_of(shapes, hash, probe);
}

void shapes_learn(struct shapes *shapes, struct span text, size_t len,
		  const struct shape_draft *draft, const struct json_value *slots)
{
	uint64_t telling[MOST_SHAPE_BLOCKS] = { 0 };
	struct outline outline;

	if (!trace_outline(PORTABLE_MASKS, text, &outline) || outline.len != len)
		return;
	struct shape **place = make_room(shapes, outline.hash);
	struct shape *shape = *place = arena_alloc(
		&shapes->storage, sizeof(*shape) + nr_blocks(len) * sizeof(struct shape_block));

	*shape = (struct shape){ .len = (uint16_t)len };
	copy_text(shape, text.at);
	for (size_t i = 0; i < SHAPE_SLOTS; i++) {
		if (!slots[i].type)
			continue;
		shape->slots[i] = (struct shape_slot){ (uint16_t)(slots[i].text.at - text.at),
						       (uint16_t)slots[i].text.len, slots[i].type };
		if (shapes->telling >> i & 1)
			mark(telling, shape->slots[i].offset, shape->slots[i].len);
	}
	for (size_t i = 0; i < nr_blocks(len); i++) {
		struct shape_block *block = &shape->blocks[i];

		block->fixed = ~outline.words[i] | draft->names[i];
		block->telling = telling[i];
		shape->newlines += (uint16_t)__builtin_popcountll(
			portable_equal(block->text, '\n') & block->fixed);
	}
}

void shapes_release(struct shapes *shapes)
{
	arena_release(&shapes->storage);
	free(shapes->by_hash);
	shapes->by_hash = NULL;
	shapes->nr = 0;
}
