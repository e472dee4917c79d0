#include "util/code/align-edits.h"

#include "util/base/alloc.h"

#include <ctype.h>
#include <xxhash.h>

#define LEAST_LIKENESS 0.6
#define MOST_CANDIDATES 32 /* of the lines that one old line may have become */

typedef ARRAY(uint64_t) number_list;

static void start_related(struct edits *edits)
{
	alignment_release(&edits->related);
	edits->related = edits->same;
	array_duplicate(&edits->related.partners[0]);
	array_duplicate(&edits->related.partners[1]);
}

static void relate(struct edits *edits, size_t old, size_t new)
{
	edits->related.partners[0].at[old] = (uint32_t) new;
	edits->related.partners[1].at[new] = (uint32_t)old;
}

static bool is_in_word(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

static void gather_words(struct dict *words, struct span line)
{
	for (size_t start = 0, end; start < line.len; start = end + 1) {
		for (end = start; end < line.len && is_in_word(line.at[end]);)
			end++;
		if (end > start)
			dict_add(words, (struct span){ line.at + start, end - start });
	}
}

/* Dice's coefficient of their words. */
static double likeness(struct span a, struct span b)
{
	struct dict own = { 0 }, other = { 0 };
	double shared = 0;

	gather_words(&own, a);
	gather_words(&other, b);
	array_for_each(word, &own.keys)
		shared += dict_find(&other, *word) != NO_ID;
	shared = shared ? 2 * shared / (dict_size(&own) + dict_size(&other)) : 0;
	dict_release(&own);
	dict_release(&other);
	return shared;
}

/* `lines` has the indexes of the lines of code in one gap. */
static void relate_lines(struct edits *edits, const struct source_file *files[2],
			 const number_list lines[2])
{
	size_t next = 0;

	array_for_each(old, &lines[0]) {
		double most = lines[0].nr == 1 && lines[1].nr == 1 ? -1 : LEAST_LIKENESS;
		size_t best = SIZE_MAX;

		for (size_t i = next; i < MIN(lines[1].nr, next + MOST_CANDIDATES); i++) {
			double own = likeness(files[0]->lines.at[*old],
					      files[1]->lines.at[lines[1].at[i]]);

			if (own > most) {
				most = own;
				best = i;
			}
		}
		if (best != SIZE_MAX) {
			relate(edits, *old, lines[1].at[best]);
			next = best + 1;
		}
	}
}

void edits_of_sources(struct edits *out, const struct source_file *old,
		      const struct source_file *new)
{
	const struct source_file *files[2] = { old, new };
	bool *is_code[2] = { source_find_code(old), source_find_code(new) };
	number_list lines[2] = { 0 };

	align_sources(&out->same, old, new);
	start_related(out);
	for (struct gap gap = { 0 }; alignment_next_gap(&out->same, &gap);) {
		for (int side = 0; side < 2; side++) {
			lines[side].nr = 0;
			for (size_t i = gap.start[side]; i < gap.end[side]; i++)
				if (is_code[side][i])
					array_push(&lines[side], i);
		}
		relate_lines(out, files, lines);
	}
	for (int side = 0; side < 2; side++) {
		array_release(&lines[side]);
		free(is_code[side]);
	}
}

/* The caller frees. */
static uint64_t *hash_instructions(const struct listing *listing, bool with_operands)
{
	uint64_t *hashes = must_calloc(listing->instructions.nr + 1, sizeof(*hashes));

	for (size_t i = 0; i < listing->instructions.nr; i++) {
		const struct instruction *own = &listing->instructions.at[i];
		bool is_whole = with_operands ? own->kind != INSTRUCTION_JUMP
					      : own->kind == INSTRUCTION_CALL;
		const char *text = is_whole ? own->text : own->mnemonic;

		hashes[i] = XXH3_64bits(text, strlen(text));
	}
	return hashes;
}

void edits_of_listings(struct edits *out, const struct listing *old, const struct listing *new)
{
	uint64_t *whole[2] = { hash_instructions(old, true), hash_instructions(new, true) };
	uint64_t *bare[2] = { hash_instructions(old, false), hash_instructions(new, false) };
	struct alignment inner = { 0 };

	align_items(&out->same, whole[0], old->instructions.nr, whole[1], new->instructions.nr);
	start_related(out);
	for (struct gap gap = { 0 }; alignment_next_gap(&out->same, &gap);) {
		align_items(&inner, bare[0] + gap.start[0], gap.end[0] - gap.start[0],
			    bare[1] + gap.start[1], gap.end[1] - gap.start[1]);
		for (size_t i = 0; i < inner.partners[0].nr; i++)
			if (inner.partners[0].at[i] != NO_ID)
				relate(out, gap.start[0] + i,
				       gap.start[1] + inner.partners[0].at[i]);
	}
	alignment_release(&inner);
	for (int side = 0; side < 2; side++) {
		free(whole[side]);
		free(bare[side]);
	}
}

void edits_release(struct edits *edits)
{
	alignment_release(&edits->same);
	alignment_release(&edits->related);
}
