/* A match is written once, and compiled with each set of byte masks. */
#include "util/json/shapes.h"

#include "util/base/alloc.h"
#include "util/json/byte-masks.h"

/* At this size all are forgotten: counters grow, so old shapes go out of use. */
#define MOST_SHAPE_BYTES (5 << 20)
#define FIRST_PLACES 256
#define MOST_PROBES 8
#define PREFETCHED_LINES 7
#define PREFETCH_DISTANCE 1024 /* bytes of text */
#define PREFETCH_LAG 3	       /* records between fetching the place of a shape and the shape */

static inline size_t nr_blocks(size_t len)
{
	return (len + SHAPE_BLOCK - 1) / SHAPE_BLOCK;
}

/* Ends where the braces balance. Those in a string can mislead it, and then no shape fits. */
ALWAYS_INLINE bool outline(struct byte_masks masks, const char *at, size_t room,
			   struct sighting *out)
{
	if (room < SHAPE_BLOCK + SHAPE_SLACK || *at != '{')
		return false;
	size_t most = MIN((room - SHAPE_SLACK) / SHAPE_BLOCK, (size_t)MOST_SHAPE_BLOCKS);
	uint64_t hash = 0;
	int depth = 0;

	for (size_t i = 0; i < most; i++, at += SHAPE_BLOCK) {
		uint64_t opening = masks.equal(at, '{'), closing = masks.equal(at, '}');
		uint64_t gaps = ~masks.words(at);

		__builtin_prefetch(at + PREFETCH_DISTANCE);

		for (; closing; closing &= closing - 1) {
			uint64_t so_far = closing ^ (closing - 1);

			if (--depth + __builtin_popcountll(opening & so_far) > 0)
				continue;
			out->gaps[i] = gaps & so_far;
			out->len = (uint32_t)(i * SHAPE_BLOCK) +
				   (uint32_t)__builtin_popcountll(so_far);
			out->hash =
				(uint32_t)__builtin_bswap64((hash + out->gaps[i]) * GOLDEN_RATIO);
			return true;
		}
		depth += __builtin_popcountll(opening);
		out->gaps[i] = gaps;
		hash += gaps;
		hash = hash << 23 | hash >> 41;
	}
	return false;
}

static inline struct shape **place_of(const struct shapes *shapes, uint32_t hash, size_t probe)
{
	return &shapes->by_hash[(hash + probe) & (shapes->nr_places - 1)];
}

/* Most shapes are in no near cache, and most records need about this much of theirs. */
ALWAYS_INLINE void prefetch_shape(const struct shapes *shapes, const struct sighting *seen)
{
	const char *likely = (const char *)*place_of(shapes, seen->hash, 0);

	if (!likely)
		return;
#pragma GCC unroll 8
	for (size_t line = 0; line < PREFETCHED_LINES; line++)
		__builtin_prefetch(likely + line * CACHE_LINE);
}

/* Each record's start waits for the end of the last, which leaves time to fetch their shapes. */
ALWAYS_INLINE size_t sight(struct byte_masks masks, const struct shapes *shapes, struct span text,
			   struct sighting *out, size_t most)
{
	struct sighting *seen = out;

	for (; seen < out + most; seen++) {
		seen->newlines = json_skip_separators(&text);
		seen->record = text.at;
		if (!outline(masks, text.at, text.len, seen))
			break;
		text = (struct span){ text.at + seen->len, text.len - seen->len };
		if (!shapes->nr)
			continue;
		__builtin_prefetch(place_of(shapes, seen->hash, 0));
		if (seen - out >= PREFETCH_LAG)
			prefetch_shape(shapes, seen - PREFETCH_LAG);
	}
	return (size_t)(seen - out);
}

ALWAYS_INLINE bool fits(struct byte_masks masks, struct shape *shape, uint32_t era,
			struct sighting *seen)
{
	uint64_t unfit = 0, outdated = shape->era ^ era;

	if (shape->len != seen->len)
		return false;
	for (size_t i = 0; i < nr_blocks(seen->len); i++) {
		const struct shape_block *block = &shape->blocks[i];
		uint64_t same = masks.same(seen->record + i * SHAPE_BLOCK, block->text);

		unfit |= ~same & (block->fixed | seen->gaps[i]);
		outdated |= ~same & block->telling;
	}
	seen->shape = shape;
	seen->note = outdated ? 0 : shape->note;
	return !unfit;
}

/* A shape that is found moves to the first place, so that the usual ones come to lie there. */
ALWAYS_INLINE bool find(struct byte_masks masks, struct shapes *shapes, struct sighting *seen)
{
	struct shape **first = place_of(shapes, seen->hash, 0);

	if (!*first || fits(masks, *first, shapes->era, seen))
		return *first;
	for (size_t probe = 1; probe < MOST_PROBES; probe++) {
		struct shape **other = place_of(shapes, seen->hash, probe);

		if (!*other)
			break;
		if (fits(masks, *other, shapes->era, seen)) {
			*other = *first;
			*first = seen->shape;
			return true;
		}
	}
	return false;
}

ALWAYS_INLINE size_t recognise(struct byte_masks masks, struct shapes *shapes,
			       struct sighting *sightings, size_t nr)
{
	size_t nr_known = 0;

	while (nr_known < nr && shapes->nr && find(masks, shapes, &sightings[nr_known]))
		nr_known++;
	return nr_known;
}

#define DEFINE_MATCHER(name, masks, ...)                                                          \
	__VA_ARGS__ __attribute__((flatten)) static size_t sight_##name(                          \
		const struct shapes *shapes, struct span text, struct sighting *out, size_t most) \
	{                                                                                         \
		return sight(masks, shapes, text, out, most);                                     \
	}                                                                                         \
	__VA_ARGS__ __attribute__((flatten)) static size_t recognise_##name(                      \
		struct shapes *shapes, struct sighting *sightings, size_t nr)                     \
	{                                                                                         \
		return recognise(masks, shapes, sightings, nr);                                   \
	}

DEFINE_MATCHER(portable, PORTABLE_MASKS)
#ifdef __x86_64__
DEFINE_MATCHER(avx2, AVX2_MASKS, AVX2)
DEFINE_MATCHER(avx512, AVX512_MASKS, AVX512)
#endif

const struct shape_matcher *shape_matchers(void)
{
	static const struct shape_matcher all[] = {
#ifdef __x86_64__
		{ "AVX-512", sight_avx512, recognise_avx512 },
		{ "AVX2", sight_avx2, recognise_avx2 },
#endif
		{ "portable", sight_portable, recognise_portable },
		{ 0 },
	};

#ifdef __x86_64__
	if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2"))
		return all + 2;
	/* The CPUs that have AVX-512 but not this part of it slow their clock to run it. */
	if (!__builtin_cpu_supports("avx512vbmi2"))
		return all + 1;
#endif
	return all;
}

void shape_set_note(const struct shapes *shapes, const struct sighting *seen, uint64_t note)
{
	for (size_t i = 0; i < nr_blocks(seen->len); i++)
		memcpy(seen->shape->blocks[i].text, seen->record + i * SHAPE_BLOCK, SHAPE_BLOCK);
	seen->shape->note = note;
	seen->shape->era = shapes->era;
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

/* In an empty place, or else in that of the last shape which a match would try. */
static void place(struct shapes *shapes, struct shape *shape)
{
	size_t probe = 0;

	while (probe < MOST_PROBES - 1 && *place_of(shapes, shape->hash, probe))
		probe++;
	*place_of(shapes, shape->hash, probe) = shape;
}

/* A sparse table spares a match the shapes that would lie in its way. */
static void make_room(struct shapes *shapes)
{
	if (4 * shapes->nr < shapes->nr_places)
		return;
	struct shape **old = shapes->by_hash;
	size_t nr_old = shapes->nr_places;

	shapes->nr_places = nr_old ? 2 * nr_old : FIRST_PLACES;
	shapes->by_hash = must_calloc(shapes->nr_places, sizeof(struct shape *));
	for (size_t i = 0; i < nr_old; i++)
		if (old[i])
			place(shapes, old[i]);
	free(old);
}

static struct shape *add_shape(struct shapes *shapes, const struct sighting *seen)
{
	size_t size = sizeof(struct shape) + nr_blocks(seen->len) * sizeof(struct shape_block);

	if (shapes->nr_bytes >= MOST_SHAPE_BYTES)
		shapes_release(shapes);
	make_room(shapes);
	struct shape *shape = arena_alloc(&shapes->storage, size);

	shape->hash = seen->hash;
	shape->len = (uint16_t)seen->len;
	shapes->nr++;
	shapes->nr_bytes += size;
	place(shapes, shape);
	return shape;
}

void shapes_learn(struct shapes *shapes, struct span text, size_t len,
		  const struct shape_draft *draft, const struct json_value *slots)
{
	uint64_t telling[MOST_SHAPE_BLOCKS] = { 0 };
	struct sighting seen;

	if (!shape_matchers()->sight(shapes, text, &seen, 1) || seen.record != text.at ||
	    seen.len != len)
		return;
	struct shape *shape = seen.shape = add_shape(shapes, &seen);

	shape_set_note(shapes, &seen, 0);
	shape->newlines = (uint16_t)draft->newlines;
	for (size_t i = 0; i < SHAPE_SLOTS; i++) {
		if (!slots[i].type)
			continue;
		shape->filled |= 1U << i;
		shape->slots[i] = (struct shape_slot){ (uint16_t)(slots[i].text.at - text.at),
						       (uint16_t)slots[i].text.len, slots[i].type };
		if (shapes->telling >> i & 1)
			mark(telling, shape->slots[i].offset, shape->slots[i].len);
	}
	for (size_t i = 0; i < nr_blocks(len); i++) {
		shape->blocks[i].fixed = seen.gaps[i] | draft->names[i];
		shape->blocks[i].telling = telling[i];
	}
}

void shapes_release(struct shapes *shapes)
{
	arena_release(&shapes->storage);
	free(shapes->by_hash);
	shapes->by_hash = NULL;
	shapes->nr = shapes->nr_places = shapes->nr_bytes = 0;
}
