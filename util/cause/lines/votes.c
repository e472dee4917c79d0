#include "util/cause/lines/votes.h"

struct line_tally {
	uint64_t line; /* the id of its file, and below that its number */
	uint32_t nr_instructions;
	uint32_t favourite, nr_votes; /* the other side's line with which it shares most */
};

/* A new line whose old number is certain. */
struct line_anchor {
	uint64_t line;
	int shift;
};

static uint64_t pack(uint32_t file, int line)
{
	return (uint64_t)file << 32 | (uint32_t)line;
}

static bool share_file(uint64_t a, uint64_t b)
{
	return a >> 32 == b >> 32;
}

/* The id of an instruction's line, or NO_ID. */
static uint32_t count_instruction(struct line_votes *votes, int side, struct spot spot)
{
	struct source_line found;

	if (!binary_line(spot.binary, spot.address, &found) || found.line <= 0)
		return NO_ID;
	uint64_t line = pack(dict_intern(&votes->files, span_of(found.file)), found.line);
	uint32_t id = dict_intern(&votes->lines[side], BYTES_OF(line));

	array_extend(&votes->tallies[side], (size_t)id + 1);
	votes->tallies[side].at[id].line = line;
	votes->tallies[side].at[id].nr_instructions++;
	return id;
}

static void vote(struct line_votes *votes, uint32_t old, uint32_t new)
{
	uint32_t ids[2] = { old, new }, ballot = dict_intern(&votes->ballots, BYTES_OF(ids));

	array_extend(&votes->counts, (size_t)ballot + 1);
	votes->counts.at[ballot]++;
	for (int side = 0; side < 2; side++) {
		struct line_tally *tally = &votes->tallies[side].at[ids[side]];

		if (votes->counts.at[ballot] > tally->nr_votes) {
			tally->nr_votes = votes->counts.at[ballot];
			tally->favourite = ids[!side];
		}
	}
}

void line_votes_add(struct line_votes *votes, const struct build_pair *pair,
		    const struct listing *const listings[2], const struct edits *edits)
{
	ARRAY(uint32_t) lines[2] = { 0 };

	for (int side = 0; side < 2; side++) {
		struct spot spot = { build_pair_binary(pair, side) };

		array_for_each(instruction, &listings[side]->instructions) {
			spot.address = instruction->address;
			array_push(&lines[side], count_instruction(votes, side, spot));
		}
	}
	for (size_t new = 0; new < lines[1].nr; new ++) {
		uint32_t old = edits->related.partners[1].at[new];

		if (old < lines[0].nr && lines[0].at[old] != NO_ID && lines[1].at[new] != NO_ID)
			vote(votes, lines[0].at[old], lines[1].at[new]);
	}
	array_release(&lines[0]);
	array_release(&lines[1]);
}

static int by_line(const void *left, const void *right, void *context)
{
	const struct line_anchor *a = left, *b = right;

	(void)context;
	return COMPARE(a->line, b->line);
}

/* Common instructions meet by chance, so two lines must choose each other, by a majority. */
void line_votes_close(struct line_votes *votes)
{
	for (uint32_t id = 0; id < votes->tallies[1].nr; id++) {
		const struct line_tally *new = &votes->tallies[1].at[id];

		if (2 * new->nr_votes <= new->nr_instructions)
			continue;
		const struct line_tally *old = &votes->tallies[0].at[new->favourite];

		if (old->favourite == id && 2 * old->nr_votes > old->nr_instructions &&
		    share_file(old->line, new->line))
			array_push(&votes->anchors,
				   (struct line_anchor){ new->line, (int)(old->line - new->line) });
	}
	array_sort(&votes->anchors, by_line, NULL);
}

/* A line whose neighbours moved alike moved with them. The start of a file does not move. */
int line_votes_former(const struct line_votes *votes, struct source_line line)
{
	uint64_t own = pack(dict_find(&votes->files, span_of(line.file)), line.line);
	size_t next = array_upper_bound(&votes->anchors, line, own);
	const struct line_anchor *anchors = votes->anchors.at;
	bool has_above = next && share_file(anchors[next - 1].line, own);
	bool has_below = next < votes->anchors.nr && share_file(anchors[next].line, own);
	int shift = has_above ? anchors[next - 1].shift : 0;

	if (has_above && anchors[next - 1].line == own)
		return line.line + shift;
	return !has_below || anchors[next].shift == shift ? line.line + shift : 0;
}

void line_votes_release(struct line_votes *votes)
{
	for (int side = 0; side < 2; side++) {
		dict_release(&votes->lines[side]);
		array_release(&votes->tallies[side]);
	}
	dict_release(&votes->files);
	dict_release(&votes->ballots);
	array_release(&votes->counts);
	array_release(&votes->anchors);
}
